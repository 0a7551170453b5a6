//! Fit linear-family models and learn whether to trust them.
