//! `lm` and `logit`.
