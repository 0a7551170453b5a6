//! Tests that regress a function of the residuals on the design.

use fitcheck_core::Result;
use fitcheck_core::matrix::LinearForm;
use fitcheck_core::stats::TestResult;

use super::undefined;
use crate::inference::anova::{chi_squared_test, f_test};
use crate::inference::frame::Regression;
use crate::inference::{Inference, Lm};

impl Lm {
    /// Tests whether the variance changes with the predictors, as `lmtest::bptest`.
    ///
    /// ```text
    /// n R² ~ χ²,   R² from regressing w e² on an intercept and the design
    /// ```
    ///
    /// This is Koenker's form, which does not assume normal errors. After a weighted fit it tests
    /// for changes that the weights leave.
    /// Reference: Koenker (1981), *Journal of Econometrics* 17(1), 107-112.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let p = lm("y ~ x", &table)?.breusch_pagan()?.p_value;
    /// assert!((p - 0.7562).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn breusch_pagan(&self) -> Result<TestResult> {
        const NAME: &str = "Breusch-Pagan";
        self.require_residuals(NAME, 2)?;
        let squares: Vec<_> =
            self.pearson_residuals().iter().map(|e| (e / self.sigma()).powi(2)).collect();
        let problem = Regression { response: &squares, weights: None, intercept: true, added: &[] };
        let solution = self.frame.solve(&problem)?;
        let df = self.frame.width() - solution.aliased.len();
        if df == 0 {
            return Err(undefined(NAME, "no predictor varies", "add one that does"));
        }
        // The squares are near 1, so less spread than this is rounding.
        if solution.total_squares <= 1e-20 * self.n() as f64 {
            return Err(undefined(NAME, "all residuals are of one size", "add rows"));
        }
        let explained =
            solution.decomposition.map_or(0.0, |found| found.effects.dot(&found.effects));
        Ok(chi_squared_test(NAME, self.n() as f64 * explained / solution.total_squares, df))
    }
}

impl Inference {
    /// Tests for curvature by adding the square and cube of the linear predictor.
    ///
    /// For `lm` it is Ramsey's F test, as `lmtest::resettest`; for `logit`, Rao's score test of the
    /// same two terms. An offset is left out of the powers.
    /// Reference: Ramsey (1969), *Journal of the Royal Statistical Society B* 31(2), 350-371.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let p = lm("y ~ x", &table)?.reset()?.p_value;
    /// assert!((p - 0.9683).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn reset(&self) -> Result<TestResult> {
        const NAME: &str = "RESET";
        self.require_residuals(NAME, 3)?;
        let (residuals, weights) = (self.residuals(), self.working_weights());
        let working = self.frame.each(|i| residuals[i] / self.variance(i));
        let scores = self.unit_scores()?;
        let added = [2, 3].map(|power| self.frame.each(|i| scores[i].powi(power)));
        let solution = self.frame.solve(&Regression {
            weights: (self.is_logit() || self.weights().is_some()).then_some(&weights),
            added: &added,
            ..self.frame.regression(&working)
        })?;

        let first = self.frame.width();
        let df = (first..first + 2).filter(|column| !solution.aliased.contains(column)).count();
        if df == 0 {
            let reason = "the model already fits any curve through its fitted values";
            return Err(undefined(NAME, reason, "it applies where a predictor is a measurement"));
        }
        let effects = solution.decomposition.iter().flat_map(|found| &found.effects).skip(first);
        let explained = effects.map(|effect| effect * effect).sum();
        Ok(match self.is_logit() {
            true => chi_squared_test(NAME, explained, df),
            false => {
                f_test(NAME, (explained, df), (solution.residual_squares, self.df_residual() - df))
            }
        })
    }

    /// The linear predictor about its centre and within -1 and 1, so that its powers keep their
    /// digits. Without an intercept the centre is 0.
    fn unit_scores(&self) -> Result<Vec<f64>> {
        let form = &self.model.form;
        let centred =
            LinearForm::new(form.centre().clone(), form.slopes().clone(), ndarray::array![0.0])?;
        let scores = self.frame.design()?.map(|view| centred.scores(view))?;
        let size = scores.iter().fold(f64::MIN_POSITIVE, |size, score| score.abs().max(size));
        Ok(scores.into_iter().map(|score| score / size).collect())
    }
}
