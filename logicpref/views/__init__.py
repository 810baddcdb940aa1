"""Results as people see them: text, drawings and plots. Nothing here prints."""
