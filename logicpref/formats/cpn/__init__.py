"""The `.cpn` language: text to statements to a model, and back."""
