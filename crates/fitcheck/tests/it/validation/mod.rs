//! Validation of the real models.
