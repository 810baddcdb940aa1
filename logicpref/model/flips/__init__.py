"""The flips that one variable's rules allow. Only this package knows how they are held."""
