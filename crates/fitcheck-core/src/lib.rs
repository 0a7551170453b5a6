//! Statistics, least squares and the estimator traits of fitcheck.
