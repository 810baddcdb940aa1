"""The studio: one page in the browser, with an editor and the answers to what it holds."""
