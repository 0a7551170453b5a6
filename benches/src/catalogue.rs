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
        "csv": csv, Shape { form: Form::File, ..numeric(1_000_000, 20) }, 1.0, EXACT;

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
        "qq/band": qq_band, numeric(1_000_000, 1);
        "plot/ten_million": scatter_svg, numeric(10_000_000, 1);
        "check/linear": check_formula, table(numeric(100_000, 30));
        "check/logistic": check_formula, table(binary(100_000, 30));
    }
}
