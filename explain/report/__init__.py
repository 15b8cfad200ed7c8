"""Results as sentences, figures and colours."""
