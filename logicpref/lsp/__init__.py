"""The language server: an editor's events in, and what `editing` knows out."""
