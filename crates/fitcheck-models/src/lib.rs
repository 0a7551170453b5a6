//! Linear, ridge and logistic regression, and R-style lm and logit with inference.

/// The names that most programs need.
pub mod prelude {}
