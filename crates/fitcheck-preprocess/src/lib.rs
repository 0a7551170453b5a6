//! Label encoding, scaling, PCA and imputation as fitcheck pipeline steps.
