//! R-style model formulas and their design matrices.
