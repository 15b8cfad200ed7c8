"""From keys, clicks and touches to actions."""
