//! The numbers of the three tutorials.
