//! The table of coefficients, with classical or robust standard errors.

use std::fmt;
use std::ops::{Deref, Range};
use std::str::FromStr;

use fitcheck_core::output::{TextTable, listing, p_value, printable, significant};
use fitcheck_core::{Error, ErrorKind, Result, View};
use fitcheck_table::{Column, Table};
use ndarray::{Array1, Array2, Axis, aview1, s};
use serde::{Serialize, Serializer};

use super::Inference;
use crate::saved::{error_distribution, reach};

/// One line of [`Coefficients`]. Every number of a term that is not estimable is NaN.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// R's name for it, such as `(Intercept)` or `soilloam:waterwet`.
    pub term: String,
    /// The estimate.
    pub estimate: f64,
    /// Its standard error.
    pub std_error: f64,
    /// The estimate over its standard error: t for `lm`, z for `logit`.
    pub statistic: f64,
    /// The two-sided p-value against a coefficient of 0.
    pub p_value: f64,
    /// The lower end of the Wald interval.
    pub lower: f64,
    /// The upper end of the Wald interval.
    pub upper: f64,
}

/// A fit's coefficients with their tests and intervals. It dereferences and serialises as a list.
#[derive(Clone, Debug, PartialEq)]
pub struct Coefficients {
    lines: Vec<Coefficient>,
    /// The estimates before any exponentiation.
    estimates: Vec<f64>,
    df: Option<usize>,
    level: f64,
    robust: Option<Robust>,
    is_exponentiated: bool,
}

/// An estimate of the coefficients' covariance that allows each row its own variance.
///
/// ```text
/// (XᵀWX)⁻¹ [Σ c (w e)² x xᵀ] (XᵀWX)⁻¹
/// ```
///
/// Reference: MacKinnon and White (1985), *Journal of Econometrics* 29(3), 305-325.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Robust {
    /// `c = 1`: White's.
    Hc0,
    /// `c = n / (n - rank)`: Stata's `robust`.
    Hc1,
    /// `c = 1 / (1 - h)`.
    Hc2,
    /// `c = 1 / (1 - h)²`: the usual choice, and the best of these in small samples.
    Hc3,
}

impl Inference {
    /// The coefficients, with 95% intervals.
    pub fn coefficients(&self) -> Coefficients {
        let loadings = self.loadings();
        let lengths = loadings.map_axis(Axis(1), |row| row.dot(&row).sqrt());
        self.tabulate(lengths * self.uncertainty().sigma, None)
    }

    /// The coefficient with this name, such as `log(x)` or `(Intercept)`.
    pub fn coefficient(&self, term: &str) -> Result<Coefficient> {
        self.coefficients().term(term).cloned()
    }

    /// The coefficients as a table, with broom's columns.
    pub fn tidy(&self) -> Table {
        self.coefficients().to_table()
    }

    /// The coefficients, with standard errors that do not assume the model's variances.
    ///
    /// ```
    /// # use fitcheck_models::prelude::*;
    /// # use fitcheck_table::Table;
    /// let table = Table::new().with_column("x", 1..=6)?.with_column("y", [2, 3, 7, 6, 11, 12])?;
    /// let error = lm("y ~ x", &table)?.robust(Robust::Hc3)?.term("x")?.std_error;
    /// assert!((error - 0.2064).abs() < 1e-4);
    /// # Ok::<(), fitcheck_core::Error>(())
    /// ```
    pub fn robust(&self, robust: Robust) -> Result<Coefficients> {
        let loadings = self.loadings();
        let variances = (loadings.dot(&self.meat(robust)?) * &loadings).sum_axis(Axis(1));
        let std_errors =
            variances.mapv(|variance| if variance < 0.0 { 0.0 } else { variance.sqrt() });
        Ok(self.tabulate(std_errors, Some(robust)))
    }

    /// The covariance of the [`coefficients`](Self::coefficients), `σ² (XᵀWX)⁻¹`: R's `vcov`.
    pub fn covariance(&self) -> Array2<f64> {
        let loadings = self.loadings() * self.uncertainty().sigma;
        loadings.dot(&loadings.t())
    }

    /// The basis's loadings for each coefficient that the model has; NaN if it is not estimable.
    fn loadings(&self) -> Array2<f64> {
        let mut loadings = self.uncertainty().basis.loadings();
        for (index, mut row) in loadings.rows_mut().into_iter().enumerate().skip(1) {
            if row[index] == 0.0 || self.aliased.binary_search(&(index - 1)).is_ok() {
                row.fill(f64::NAN);
            }
        }
        loadings.slice_move(s![usize::from(!self.schema().has_intercept()).., ..])
    }

    /// What gives the coordinates in the fit's basis of the rows at some positions, each row times
    /// its factor.
    pub(super) fn coordinates<'a>(
        &'a self,
        factors: &'a [f64],
    ) -> Result<impl Fn(Range<usize>) -> Result<Array2<f64>> + Sync + 'a> {
        let (design, map) = (self.frame.design()?, self.uncertainty().basis.map()?);
        Ok(move |positions: Range<usize>| {
            design.with_rows(positions.clone(), |matrix| {
                let coordinates = View::new(&*matrix).mapped(map.clone())?.to_finite_array()?;
                Ok(coordinates * aview1(&factors[positions]).insert_axis(Axis(1)))
            })
        })
    }

    fn meat(&self, robust: Robust) -> Result<Array2<f64>> {
        let residuals = self.residuals();
        let leverage = if let Robust::Hc2 | Robust::Hc3 = robust { self.leverage() } else { &[] };
        if self.df_residual() == 0 {
            let problem = "robust errors need more rows than coefficients";
            return Err(Error::new(ErrorKind::Undefined, problem, "drop terms or add rows"));
        }
        if let Some(position) = leverage.iter().position(|&leverage| leverage == 1.0) {
            let problem = format!("the row alone decides a coefficient, so {robust} is undefined");
            let error = Error::new(ErrorKind::Undefined, problem, "merge rare levels, or use HC1");
            return Err(self.table().locate(error.at_row(self.rows().at(position))));
        }
        let correction = |i: usize| match robust {
            Robust::Hc0 => 1.0,
            Robust::Hc1 => (self.n() as f64 / self.df_residual() as f64).sqrt(),
            Robust::Hc2 => 1.0 / (1.0 - leverage[i]).sqrt(),
            Robust::Hc3 => 1.0 / (1.0 - leverage[i]),
        };
        let factors = self.frame.each(|i| self.frame.weight(i) * residuals[i] * correction(i));
        let scores = self.coordinates(&factors)?;
        self.frame.design()?.reduce(
            |chunk| scores(chunk).map(|scores| scores.t().dot(&scores)),
            |left, right| Ok(left + right),
        )
    }

    fn tabulate(&self, std_errors: Array1<f64>, robust: Option<Robust>) -> Coefficients {
        let mut slopes = self.model.form.slopes().row(0).to_vec();
        self.aliased.iter().for_each(|&column| slopes[column] = f64::NAN);
        let intercept =
            self.schema().has_intercept().then(|| ("(Intercept)".into(), self.intercept));
        let named =
            intercept.into_iter().chain(self.schema().column_names().iter().cloned().zip(slopes));
        let df = self.uncertainty().df;
        let errors = error_distribution(df);
        let line = |((term, estimate), std_error): ((String, f64), f64)| {
            let statistic = estimate / std_error;
            let p_value = errors.map_or(f64::NAN, |errors| errors.two_sided(statistic));
            let (lower, upper) = (f64::NAN, f64::NAN);
            Coefficient { term, estimate, std_error, statistic, p_value, lower, upper }
        };
        let lines: Vec<_> = named.zip(std_errors).map(line).collect();
        let estimates = lines.iter().map(|line| line.estimate).collect();
        Coefficients { lines, estimates, df, level: 0.95, robust, is_exponentiated: false }
            .bounded()
    }
}

impl Coefficients {
    /// The line for `term`.
    pub fn term(&self, term: &str) -> Result<&Coefficient> {
        self.iter().find(|line| line.term == term).ok_or_else(|| {
            let problem = format!("there is no coefficient `{}`", printable(term));
            let names: Vec<_> = self.iter().map(|line| &line.term).collect();
            Error::new(ErrorKind::UnknownColumn, problem, format!("there are {}", listing(&names)))
        })
    }

    /// The same, with intervals at `level`, such as 0.99.
    pub fn at_level(self, level: f64) -> Result<Self> {
        reach(self.df, level)?;
        Ok(Self { level, ..self }.bounded())
    }

    /// The level of the intervals.
    pub fn level(&self) -> f64 {
        self.level
    }

    /// Whether these are ratios, as [`exponentiated`](Self::exponentiated) makes them.
    pub fn is_exponentiated(&self) -> bool {
        self.is_exponentiated
    }

    /// The estimates and intervals as factors, such as odds ratios. The rest stays on the log scale.
    pub fn exponentiated(self) -> Self {
        Self { is_exponentiated: true, ..self }.bounded()
    }

    /// A table with the columns `term`, `estimate`, `std.error`, `statistic`, `p.value`, `conf.low`
    /// and `conf.high`.
    pub fn to_table(&self) -> Table {
        let column = |name, cell: fn(&Coefficient) -> f64| Column::new(name, self.iter().map(cell));
        let columns = [
            Column::new("term", self.iter().map(|line| &line.term)),
            column("estimate", |line| line.estimate),
            column("std.error", |line| line.std_error),
            column("statistic", |line| line.statistic),
            column("p.value", |line| line.p_value),
            column("conf.low", |line| line.lower),
            column("conf.high", |line| line.upper),
        ];
        Table::from_columns(columns).expect("the names differ and the lengths agree")
    }

    fn bounded(mut self) -> Self {
        let reach = reach(self.df, self.level).unwrap_or(f64::NAN);
        let shown = |value: f64| if self.is_exponentiated { value.exp() } else { value };
        for (line, &estimate) in self.lines.iter_mut().zip(&self.estimates) {
            [line.lower, line.estimate, line.upper] =
                [estimate - reach * line.std_error, estimate, estimate + reach * line.std_error]
                    .map(shown);
        }
        self
    }
}

impl Deref for Coefficients {
    type Target = [Coefficient];

    fn deref(&self) -> &[Coefficient] {
        &self.lines
    }
}

impl Serialize for Coefficients {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.lines.serialize(serializer)
    }
}

impl fmt::Display for Coefficients {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let percent = |share: f64| format!("{}%", (share * 1e8).round() / 1e6);
        let mut header = vec![
            "term".into(),
            if self.is_exponentiated { "ratio" } else { "estimate" }.into(),
            self.robust.map_or("std. error".into(), |robust| format!("{robust} error")),
            if self.df.is_some() { "t" } else { "z" }.into(),
            "p".into(),
            percent((1.0 - self.level) / 2.0),
            percent((1.0 + self.level) / 2.0),
        ];
        // Beside a ratio, the error and statistic of its logarithm would mislead.
        let hidden = if self.is_exponentiated { 2..4 } else { 0..0 };
        header.drain(hidden.clone());
        let mut table = TextTable::new(header);
        for line in self.iter() {
            let mut cells = vec![
                line.term.clone(),
                significant(line.estimate, 5),
                significant(line.std_error, 4),
                significant(line.statistic, 3),
                p_value(line.p_value),
                significant(line.lower, 4),
                significant(line.upper, 4),
            ];
            cells.drain(hidden.clone());
            table.row(cells);
        }
        table.fmt(f)
    }
}

impl fmt::Display for Robust {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "HC{}", *self as u8)
    }
}

impl FromStr for Robust {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let mut all = [Self::Hc0, Self::Hc1, Self::Hc2, Self::Hc3].into_iter();
        all.find(|robust| robust.to_string().eq_ignore_ascii_case(name)).ok_or_else(|| {
            let problem = format!("there is no robust error `{}`", printable(name));
            Error::new(ErrorKind::InvalidValue, problem, "use hc0, hc1, hc2 or hc3")
        })
    }
}
