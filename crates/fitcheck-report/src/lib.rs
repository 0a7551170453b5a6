//! One check of a model's assumptions and performance, as text, JSON or a page.

/// The names that most programs need.
pub mod prelude {}
