//! Splitters, metrics, cross-validation, curves and search for any fitcheck estimator.
