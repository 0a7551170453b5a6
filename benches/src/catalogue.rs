//! Which task runs on which data, and how fast it should be.

use crate::inputs::{Form, Inputs, Layout, Shape};
use crate::tasks::{self, Answer};

/// A task on data of some shape.
#[derive(Clone, Copy)]
pub struct Workload {
    /// Its name. Those outside the headline table have a slash in it.
    pub name: &'static str,
    /// The name of its task, by which the peers' script knows it.
    pub task: &'static str,
    /// Its data.
    pub shape: Shape,
    /// How it should compare with its peers, if it has any.
    pub goal: Option<Goal>,
    /// Runs it once.
    pub run: fn(&Inputs) -> Answer,
}

/// How a workload should compare with its peers.
#[derive(Clone, Copy)]
pub struct Goal {
    /// How many times as fast as the fastest it is meant to be.
    pub ratio: f64,
    /// How far a peer's answer may be from ours, as a share of our largest number.
    pub tolerance: f64,
}

/// A direct method should agree to rounding.
const EXACT: f64 = 1e-6;
/// Peers stop iterating early, which moves coefficients and flips a few predictions.
const ITERATED: f64 = 2e-2;
/// Each side draws its own random subsets.
const SAMPLED: f64 = 0.15;

macro_rules! workloads {
    ($($name:literal: $task:ident, $shape:expr $(, $ratio:literal, $tolerance:ident)?;)*) => {
        vec![$(Workload {
            name: $name,
            task: stringify!($task),
            shape: $shape,
            goal: None $(.or(Some(Goal { ratio: $ratio, tolerance: $tolerance })))?,
            run: tasks::$task,
        }),*]
    };
}

/// Every workload: the headline table, and then its variations.
pub fn workloads() -> Vec<Workload> {
    let numeric = |rows, columns| Shape::new(rows, columns, 0);
    let binary = |rows, columns| Shape::new(rows, columns, 2);
    let standard = |rows, columns| Shape { standard: true, ..binary(rows, columns) };
    let table = |shape| Shape { form: Form::Table, ..shape };
    let file = |shape| Shape { form: Form::File, ..shape };
    let sample = |rows| Shape { standard: true, ..numeric(rows, 1) };
    let (large, scored, frame) =
        (sample(3_000_000), standard(2_000_000, 1), table(numeric(400_000, 24)));
    let wdbc = Shape { form: Form::Wdbc, ..binary(569, 30) };
    let (linear, logistic) = (numeric(300_000, 37), binary(120_000, 37));
    workloads! {
        "wdbc_cv": pca_logit_cv, wdbc, 30.0, ITERATED;
        "wdbc_curve": logit_curve, wdbc, 30.0, ITERATED;
        "logit_fit": logit_fit, standard(200_000, 50), 5.0, ITERATED;
        "logit_cv": logit_cv, binary(200_000, 50), 20.0, ITERATED;
        "logit_curve": logit_curve, binary(50_000, 50), 15.0, ITERATED;
        "logit_grid": logit_grid, Shape { folds: 5, ..standard(50_000, 50) }, 8.0, ITERATED;
        "ols_fit": ols_fit, numeric(1_000_000, 50), 2.0, EXACT;
        "ols_cv": ols_cv, numeric(200_000, 50), 20.0, EXACT;
        "pca_fit": pca_fit, numeric(200_000, 100), 2.0, EXACT;
        "scale": scale, numeric(1_000_000, 50), 3.0, EXACT;
        "qq": qq, numeric(10_000_000, 1), 2.5, EXACT;
        "auc": auc, binary(5_000_000, 1), 15.0, EXACT;
        "csv": csv, file(numeric(1_000_000, 20)), 1.0, EXACT;

        "ols_fit/tiny": ols_fit, numeric(100, 2), 2.0, EXACT;
        "ols_fit/narrow": ols_fit, numeric(2_000_000, 2), 2.0, EXACT;
        "ols_fit/broad": ols_fit, numeric(10_000, 2000), 2.0, EXACT;
        "ols_fit/column_major": ols_fit, Shape { layout: Layout::Columns, ..linear }, 2.0, EXACT;
        "ols_fit/strided": ols_fit, Shape { layout: Layout::Strided, ..linear }, 2.0, EXACT;
        "ols_fit/weighted": ols_fit, Shape { weighted: true, ..linear }, 2.0, EXACT;
        "ols_fit/collinear": ols_fit, Shape { correlation: 1.0 - 1e-8, ..linear }, 2.0, ITERATED;
        "ols_cv/tiny": ols_cv, numeric(100, 2), 2.0, EXACT;
        "ols_cv/column_major": ols_cv, Shape { layout: Layout::Columns, ..linear }, 2.0, EXACT;
        "ols_cv/collinear": ols_cv, Shape { correlation: 1.0 - 1e-8, ..linear }, 2.0, ITERATED;
        "ols_cv/groups": ols_cv, Shape { groups: 500, ..linear }, 2.0, EXACT;
        "ols_cv/repeated": ols_cv, Shape { repeats: 5, ..numeric(40_000, 37) }, 2.0, EXACT;
        "ols_cv/bootstrap": ols_bootstrap, numeric(5000, 12), 2.0, SAMPLED;
        "ridge/wide": ridge_fit, numeric(500, 20_000), 2.0, EXACT;
        "ridge/grid": ridge_grid, Shape { folds: 5, ..numeric(40_000, 37) }, 2.0, EXACT;
        "ridge/leave_one_out": ridge_leave_one_out, numeric(100_000, 37), 2.0, EXACT;
        "logit_fit/tiny": logit_fit, standard(100, 2), 2.0, ITERATED;
        "logit_fit/narrow": logit_fit, standard(2_000_000, 2), 2.0, ITERATED;
        "logit_fit/broad": logit_fit, standard(10_000, 2000), 2.0, ITERATED;
        "logit_fit/wide": logit_fit, standard(500, 20_000), 2.0, ITERATED;
        "logit_fit/unscaled": logit_fit, logistic, 2.0, ITERATED;
        "logit_fit/column_major": logit_fit, Shape { layout: Layout::Columns, standard: true, ..logistic }, 2.0, ITERATED;
        "logit_fit/weighted": logit_fit, Shape { weighted: true, standard: true, ..logistic }, 2.0, ITERATED;
        "logit_fit/collinear": logit_fit, Shape { correlation: 0.9999, standard: true, ..logistic }, 2.0, ITERATED;
        "logit_fit/nearly_separable": logit_fit, Shape { signal: (50.0, 0.0), standard: true, ..logistic }, 2.0, ITERATED;
        "logit_fit/rare_class": logit_fit, Shape { signal: (1.0, -6.3), standard: true, ..logistic }, 2.0, ITERATED;
        "logit_fit/ten_classes": logit_fit, Shape { classes: 10, ..standard(50_000, 37) }, 2.0, ITERATED;
        "logit_cv/column_major": logit_cv, Shape { layout: Layout::Columns, ..logistic }, 2.0, ITERATED;
        "logit_cv/nearly_separable": logit_cv, Shape { signal: (50.0, 0.0), ..logistic }, 2.0, ITERATED;
        "logit_cv/ten_classes": logit_cv, Shape { classes: 10, ..binary(20_000, 37) }, 2.0, ITERATED;
        "logit_cv/repeated": logit_cv, Shape { repeats: 5, ..binary(20_000, 37) }, 2.0, ITERATED;
        "logit_cv/imputed": impute_logit_cv, Shape { missing: 0.05, ..binary(40_000, 37) }, 2.0, ITERATED;
        "logit_cv/wide_pca": pca_logit_cv, Shape { folds: 5, ..binary(500, 20_000) }, 2.0, SAMPLED;
        "logit_cv/permutation_test": permutation_test, Shape { folds: 5, ..binary(2000, 12) }, 2.0, ITERATED;
        "logit_curve/shuffled": logit_curve_shuffled, binary(30_000, 37), 2.0, ITERATED;
        "formula/lm": formula_lm, table(numeric(1_000_000, 50)), 2.0, EXACT;
        "formula/lm_tiny": formula_lm, table(numeric(100, 2)), 2.0, EXACT;
        "formula/lm_200_levels": formula_lm, Shape { groups: 200, ..table(numeric(100_000, 8)) }, 2.0, ITERATED;
        "formula/logit": formula_logit, table(standard(120_000, 37)), 2.0, ITERATED;
        "formula/logit_cv": formula_logit_cv, table(logistic), 2.0, ITERATED;
        "formula/logit_cv_200_levels": formula_logit_cv, Shape { groups: 200, ..table(binary(40_000, 8)) }, 2.0, ITERATED;
        "pca_fit/broad": pca_fit, numeric(10_000, 2000), 2.0, ITERATED;
        "pca_fit/wide": pca_fit, numeric(500, 20_000), 2.0, ITERATED;
        "predict/one_row": predict_one, logistic, 2.0, ITERATED;
        "predict/million_rows": predict, binary(1_000_000, 37), 2.0, ITERATED;
        "qq/small": qq, numeric(100, 1), 2.0, EXACT;
        "qq/t": qq_t, sample(500_000), 2.0, EXACT;
        "qq/two_samples": qq_two_samples, sample(2_000_000), 2.0, EXACT;
        "qq/band": qq_band, sample(1_000_000);
        "check/linear": check_formula, table(numeric(100_000, 30));
        "check/logistic": check_formula, table(binary(100_000, 30));

        "formula/splines": formula_splines, Shape { groups: 10, ..table(numeric(200_000, 3)) }, 2.0, EXACT;
        "formula/imputed_cv": formula_impute_cv, Shape { missing: 0.05, ..table(binary(40_000, 37)) }, 2.0, ITERATED;
        "formula/model_matrix": design_matrix, Shape { groups: 10, ..frame }, 2.0, EXACT;
        "formula/predict": formula_predict, table(numeric(1_000_000, 24)), 2.0, EXACT;
        "formula/save_and_load": save_and_load, table(numeric(1000, 24)), 2.0, EXACT;
        "lm/robust_errors": robust_errors, frame, 2.0, EXACT;
        "lm/cooks_distance": cooks_distances, frame, 2.0, EXACT;
        "lm/prediction_interval": prediction_interval, frame, 2.0, EXACT;
        "lm/vif": inflation, table(numeric(20_000, 24)), 2.0, EXACT;
        "lm/anova": anova, frame, 2.0, EXACT;
        "lm/breusch_pagan": breusch_pagan, frame, 2.0, EXACT;
        "lm/reset": reset, frame, 2.0, EXACT;
        "lm/durbin_watson": durbin_watson_test, frame;

        "prepare/impute_mean": impute_mean, Shape { missing: 0.05, ..linear }, 2.0, EXACT;
        "prepare/impute_median": impute_median, Shape { missing: 0.05, ..linear }, 2.0, EXACT;
        "prepare/scale_inverse": scale_inverse, linear, 2.0, EXACT;
        "prepare/pca_inverse": pca_inverse, linear, 2.0, EXACT;
        "prepare/labels": encode_labels, Shape { groups: 200, ..sample(1_000_000) }, 2.0, EXACT;

        "resample/auc": logit_cv_auc, logistic, 2.0, ITERATED;
        "resample/time_series": ols_time_series, linear, 2.0, EXACT;
        "resample/shuffle_split": ols_shuffle_split, numeric(100_000, 37), 2.0, SAMPLED;
        "resample/nested": ridge_nested, Shape { folds: 5, ..numeric(10_000, 24) }, 2.0, ITERATED;
        "resample/comparison": ridge_comparison, numeric(100_000, 37), 2.0, EXACT;
        "resample/validation_curve": pca_validation_curve, binary(20_000, 37), 2.0, ITERATED;
        "resample/importance": importance, Shape { folds: 5, ..numeric(50_000, 24) }, 2.0, SAMPLED;
        "resample/bootstrap_mean": bootstrap_mean, sample(5000), 2.0, SAMPLED;
        "resample/bootstrap_auc": bootstrap_auc, standard(5000, 1), 2.0, SAMPLED;
        "split/holdout": holdout, linear, 2.0, EXACT;
        "split/stratified_holdout": stratified_holdout, binary(300_000, 37), 2.0, ITERATED;
        "split/folds": split_folds, sample(1_000_000), 2.0, ITERATED;
        "split/stratified": split_folds, binary(1_000_000, 1), 2.0, ITERATED;
        "split/groups": split_folds, Shape { groups: 5000, ..sample(1_000_000) }, 2.0, ITERATED;
        "split/stratified_groups": split_folds, Shape { groups: 5000, ..binary(200_000, 1) }, 2.0, ITERATED;

        "metric/accuracy": accuracy, scored, 2.0, EXACT;
        "metric/f1_macro": f1_macro, Shape { classes: 10, ..scored }, 2.0, EXACT;
        "metric/confusion": confusion, Shape { classes: 10, ..scored }, 2.0, EXACT;
        "metric/log_loss": log_loss, scored, 2.0, EXACT;
        "metric/brier": brier, scored, 2.0, EXACT;
        "metric/rmse": rmse, large, 2.0, EXACT;
        "metric/r2": r2, large, 2.0, EXACT;
        "metric/weighted_auc": auc, Shape { weighted: true, ..scored }, 2.0, EXACT;
        "metric/average_precision": average_precision, scored, 2.0, EXACT;
        "metric/roc_curve": roc_points, scored, 2.0, EXACT;
        "metric/precision_recall": precision_recall_points, scored, 2.0, EXACT;
        "metric/calibration": calibration, scored, 2.0, EXACT;

        "stats/mean": sample_mean, sample(10_000_000), 2.0, EXACT;
        "stats/std_dev": sample_sd, large, 2.0, EXACT;
        "stats/median": sample_median, large, 2.0, EXACT;
        "stats/quantiles": sample_quantiles, large, 2.0, EXACT;
        "stats/sorted": sort, large, 2.0, EXACT;
        "stats/ecdf": ecdf_at_zero, large, 2.0, EXACT;
        "stats/bincount": count_groups, Shape { groups: 200, ..large }, 2.0, EXACT;
        "stats/linregress": line_fit, large, 2.0, EXACT;
        "stats/moving_5": moving_5, large, 2.0, EXACT;
        "stats/moving_101": moving_101, large, 2.0, EXACT;
        "stats/acf": autocorrelations, sample(1_000_000), 2.0, EXACT;
        "stats/acf_5000_lags": many_autocorrelations, sample(200_000), 2.0, EXACT;
        "stats/lowess": smooth, sample(10_000), 2.0, ITERATED;
        "stats/fit_gamma": fit_gamma, sample(500_000), 2.0, EXACT;
        "stats/fit_weibull": fit_weibull, sample(100_000), 2.0, ITERATED;
        "stats/fit_t": fit_t, sample(100_000), 2.0, ITERATED;
        "stats/normal_tails": normal_tails, sample(500_000), 2.0, EXACT;
        "stats/t_tails": t_tails, sample(500_000), 2.0, EXACT;
        "stats/chi_squared_tails": chi_squared_tails, sample(500_000), 2.0, EXACT;
        "stats/normal_quantiles": normal_quantiles, sample(500_000), 2.0, EXACT;
        "stats/gamma_quantiles": gamma_quantiles, sample(100_000), 2.0, EXACT;
        "stats/t_quantiles": t_quantiles, sample(100_000), 2.0, EXACT;
        "test/shapiro_wilk": shapiro, sample(5000), 2.0, EXACT;
        "test/anderson_darling": anderson, sample(1_000_000), 2.0, EXACT;
        "test/lilliefors": lilliefors_test, sample(1_000_000), 2.0, EXACT;
        "test/ks": ks_one, sample(1_000_000), 2.0, EXACT;
        "test/ks_two_sample": ks_two, sample(2_000_000), 2.0, ITERATED;
        "test/ks_two_sample_exact": ks_two, sample(9001), 2.0, EXACT;
        "test/ljung_box": ljung_box_test, sample(1_000_000), 2.0, EXACT;
        "test/durbin_watson": durbin_watson_statistic, large, 2.0, EXACT;
        "minimize/nelder_mead": minimize_simplex, sample(1000), 2.0, EXACT;
        "minimize/grid": minimize_on_grid, sample(1000), 2.0, EXACT;

        "table/csv_small": csv, file(numeric(500, 20)), 2.0, EXACT;
        "table/csv_wide": csv, file(numeric(500, 20_000)), 2.0, EXACT;
        "table/csv_factor": csv, Shape { groups: 200, ..file(numeric(1_000_000, 3)) }, 2.0, EXACT;
        "table/csv_text": csv, Shape { groups: 200, factors: 6, ..file(sample(1_000_000)) }, 2.0, EXACT;
        "table/csv_text_coded": csv_coded, Shape { groups: 200, factors: 6, ..file(sample(1_000_000)) }, 2.0, EXACT;
        "table/csv_ids": csv, Shape { groups: 1 << 40, ..file(sample(1_000_000)) }, 2.0, EXACT;
        "table/write_csv": write_csv, Shape { groups: 200, ..frame }, 2.0, ITERATED;
        "table/to_array": table_to_array, frame, 2.0, EXACT;
        "table/from_array": table_from_array, frame, 2.0, EXACT;
        "table/filter": filter_rows, Shape { groups: 200, ..frame }, 2.0, EXACT;
        "table/drop_missing": drop_missing, Shape { missing: 0.01, ..frame }, 2.0, EXACT;

        "plot/scatter": scatter_png, sample(1000), 2.0, EXACT;
        "plot/scatter_svg": scatter_svg, sample(1000), 2.0, EXACT;
        "plot/scatter_large": scatter_png, large, 2.0, EXACT;
        "plot/line": line_png, sample(200_000), 2.0, EXACT;
        "plot/histogram": histogram_png, large, 2.0, EXACT;
        "plot/qq": qq_png, sample(5000), 2.0, EXACT;
        "plot/roc": roc_png, standard(200_000, 1), 2.0, EXACT;
        "plot/diagnostics": diagnostics_png, table(numeric(5000, 8)), 2.0, EXACT;

        "command/lm": command_lm, file(numeric(1_000_000, 20)), 2.0, EXACT;
        "command/logit": command_logit, file(standard(300_000, 24)), 2.0, ITERATED;
        "command/qq": command_qq, file(numeric(300_000, 24)), 2.0, EXACT;
        "command/pca": command_pca, file(numeric(300_000, 24)), 2.0, EXACT;
        "command/predict": command_predict, file(numeric(300_000, 24)), 2.0, ITERATED;
        "command/cv": command_cv, file(numeric(300_000, 24)), 2.0, ITERATED;
        "command/cv_logistic": command_cv, file(binary(300_000, 24)), 2.0, ITERATED;
        "command/curve": command_curve, file(numeric(300_000, 24)), 2.0, ITERATED;
        "command/tune": command_tune, file(numeric(300_000, 24)), 2.0, ITERATED;
        "command/check": command_check, file(numeric(300_000, 24));
    }
}
