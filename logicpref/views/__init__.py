"""Results as people see them: terminal text, JSON, drawings and plots."""
