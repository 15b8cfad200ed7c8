"""From keys, clicks and touches to intents."""
