//! Linear, ridge and logistic regression, and R-style lm and logit with inference.
