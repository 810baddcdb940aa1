"""The tabs beside the editor. Each makes one library call, and shows a view of its result."""
