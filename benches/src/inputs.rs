//! Seeded data for the workloads.

use std::any::Any;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use fitcheck::prelude::*;
use fitcheck::table::{Column, Values};
use ndarray::{ArrayView2, Axis, ShapeBuilder, s};

/// How a matrix lies in memory.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Layout {
    /// Row-major.
    Rows,
    /// Column-major.
    Columns,
    /// Every other column of a row-major matrix.
    Strided,
}

/// What data a workload runs on.
///
/// Columns are AR(1), each with a scale between 0.1 and 100 and an offset of up to three scales.
/// The linear predictor has coefficients N(0, 4/p) on the columns before that scaling.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Shape {
    /// How many rows.
    pub rows: usize,
    /// How many predictors.
    pub columns: usize,
    /// 0 for a numeric response.
    pub(crate) classes: usize,
    /// How the matrix lies in memory.
    pub layout: Layout,
    /// Whether the columns keep mean 0 and variance 1.
    pub(crate) standard: bool,
    pub(crate) correlation: f64,
    /// A factor on the linear predictor, and a term added to it.
    pub(crate) signal: (f64, f64),
    pub(crate) weighted: bool,
    /// The share of cells that are missing.
    pub(crate) missing: f64,
    /// How many groups the rows fall into. Folds keep groups whole; tables have them as a factor.
    pub(crate) groups: usize,
    /// How many columns of text a table with groups has.
    pub(crate) factors: usize,
    /// How many folds.
    pub folds: usize,
    pub(crate) repeats: usize,
    pub(crate) form: Form,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Form {
    Matrix,
    Table,
    File,
    /// The breast cancer data, and nothing synthetic.
    Wdbc,
}

impl Shape {
    pub(crate) fn new(rows: usize, columns: usize, classes: usize) -> Self {
        Self {
            rows,
            columns,
            classes,
            layout: Layout::Rows,
            standard: false,
            correlation: 0.8,
            signal: (1.0, 0.0),
            weighted: false,
            missing: 0.0,
            groups: 0,
            factors: 1,
            folds: 10,
            repeats: 1,
            form: Form::Matrix,
        }
    }

    fn draw(&self, random: &mut Random) -> (Array2<f64>, Vec<f64>) {
        let mut x = Array2::from_shape_simple_fn((self.rows, self.columns), || random.normal());
        let fresh = (1.0 - self.correlation.powi(2)).sqrt();
        for mut row in x.rows_mut() {
            row.accumulate_axis_inplace(Axis(0), |before, value| {
                *value = self.correlation * before + fresh * *value
            });
        }
        let spread = 2.0 * self.signal.0 / (self.columns as f64).sqrt();
        let scores = self.classes.max(2) - 1;
        let slopes =
            Array2::from_shape_simple_fn((self.columns, scores), || spread * random.normal());
        let predictors = x.dot(&slopes) + self.signal.1;
        let respond = |scores: ndarray::ArrayView1<'_, f64>| match self.classes {
            0 => scores[0] + random.normal(),
            // The largest score after Gumbel noise follows the multinomial logistic model.
            _ => {
                let noisy =
                    [0.0].iter().chain(scores).map(|score| score - (-random.uniform().ln()).ln());
                (0..)
                    .zip(noisy)
                    .max_by(|a, b| a.1.total_cmp(&b.1))
                    .map_or(0.0, |best| f64::from(best.0))
            }
        };
        let y = predictors.rows().into_iter().map(respond).collect();
        if !self.standard {
            let scales = Array1::from_shape_simple_fn(self.columns, || {
                10f64.powf(3.0 * random.uniform() - 1.0)
            });
            x += &Array1::from_shape_simple_fn(self.columns, || 6.0 * random.uniform() - 3.0);
            x *= &scales;
        }
        if self.missing > 0.0 {
            x.mapv_inplace(|value| if random.uniform() < self.missing { f64::NAN } else { value });
        }
        (x, y)
    }
}

/// The data of one workload, ready before the clock starts.
pub struct Inputs {
    pub(crate) shape: Shape,
    storage: Array2<f64>,
    /// The response: numbers, or classes from 0.
    pub y: Vec<f64>,
    /// The response as the integer labels that a classifier is given.
    pub(crate) labels: Vec<u8>,
    /// Each row's weight, if the shape has weights.
    pub weights: Option<Vec<f64>>,
    /// Each row's group, if the shape has groups.
    pub groups: Vec<usize>,
    pub(crate) table: Table,
    /// The table as a CSV file, if the shape is a file.
    pub file: PathBuf,
    prepared: OnceLock<Box<dyn Any + Send + Sync>>,
}

/// The top folder of the workspace.
pub fn root() -> &'static Path {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/.."))
}

impl Inputs {
    /// Makes the data.
    pub fn new(shape: Shape) -> Result<Self> {
        let mut random = Random::new(1);
        let (x, y) = if shape.form == Form::Wdbc { wdbc()? } else { shape.draw(&mut random) };
        let groups: Vec<_> =
            (0..y.len()).filter(|_| shape.groups > 0).map(|_| random.below(shape.groups)).collect();
        let (mut table, file) = (Table::new(), root().join("target/workload.csv"));
        if matches!(shape.form, Form::Table | Form::File) {
            table = Table::from_array((0..shape.columns).map(|column| format!("x{column}")), &x)?
                .with_column("y", y.clone())?;
            for factor in (0..shape.factors).filter(|_| shape.groups > 0) {
                let shifted = groups.iter().cycle().skip(factor).take(groups.len());
                table = table.with_column("g".repeat(factor + 1), shifted.map(group_name))?;
            }
        }
        if shape.form == Form::File {
            write_six_decimals(&file, &table)?;
        }
        let storage = match shape.layout {
            // NumPy's arrays are on huge pages too.
            Layout::Rows => fitcheck::matrix::zeros(shape.rows, shape.columns),
            Layout::Columns => Array2::zeros(x.raw_dim().f()),
            Layout::Strided => fitcheck::matrix::zeros(shape.rows, 2 * shape.columns),
        };
        let weights = shape.weighted.then(|| y.iter().map(|_| 0.5 + random.uniform()).collect());
        let labels = y.iter().map(|&class| class as u8).collect();
        let mut inputs = Self {
            shape,
            storage,
            y: fitcheck::bulk::mapped(&y, |&value| value),
            labels,
            weights,
            groups,
            table,
            file,
            prepared: OnceLock::new(),
        };
        let step = inputs.column_step();
        inputs.storage.slice_mut(s![.., ..;step]).assign(&x);
        Ok(inputs)
    }

    fn column_step(&self) -> isize {
        if self.shape.layout == Layout::Strided { 2 } else { 1 }
    }

    /// The predictors.
    pub fn x(&self) -> ArrayView2<'_, f64> {
        self.storage.slice(s![.., ..;self.column_step()])
    }

    /// A matrix of one column, as a second sample beside the response.
    pub(crate) fn second(&self) -> &[f64] {
        assert_eq!(self.shape.columns, 1);
        self.storage.as_slice().expect("one column is in order")
    }

    pub(crate) fn group_names(&self) -> impl Iterator<Item = String> {
        self.groups.iter().map(group_name)
    }

    /// What a task needs beforehand, such as a model to predict with. The first run makes it, and
    /// so is never the best.
    pub(crate) fn prepared<T: Any + Send + Sync>(
        &self,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<&T> {
        if self.prepared.get().is_none() {
            let made = make()?;
            self.prepared.get_or_init(|| Box::new(made));
        }
        Ok(self
            .prepared
            .get()
            .and_then(|made| made.downcast_ref())
            .expect("a task prepares one thing"))
    }

    /// The default folds: shuffled, and stratified for a classifier.
    pub(crate) fn folds(&self) -> Folds {
        let folds = Folds::new(self.shape.folds).repeats(self.shape.repeats);
        if self.groups.is_empty() || self.shape.form != Form::Matrix {
            folds
        } else {
            folds.groups(&self.groups)
        }
    }

    /// Whether the response is classes.
    pub fn has_classes(&self) -> bool {
        self.shape.classes > 0
    }

    /// The test rows of each fold, for the peers to use too.
    pub fn test_rows(&self) -> Result<Vec<Vec<usize>>> {
        let splits = if self.has_classes() {
            self.folds().split(&self.labels)
        } else {
            self.folds().split(&self.y)
        };
        Ok(splits?.into_iter().map(|split| split.test).collect())
    }
}

fn group_name(group: &usize) -> String {
    format!("g{group:03}")
}

fn wdbc() -> Result<(Array2<f64>, Vec<f64>)> {
    let table = CsvReader::new().no_header().read(root().join("datasets/wdbc.csv"))?;
    let (_, classes) = LabelEncoder::fit_transform(table.column("V2")?)?;
    Ok((table.select(2..)?.to_array()?, classes.iter().map(|&class| class as f64).collect()))
}

fn write_six_decimals(path: &Path, table: &Table) -> Result<()> {
    let cell = |column: &Column, row: usize| match column.values() {
        Values::Numbers(numbers) if numbers[row].fract() != 0.0 => format!("{:.6}", numbers[row]),
        _ => column.get(row).map(|cell| cell.to_string()).unwrap_or_default(),
    };
    fitcheck::output::write_file(path, |file| {
        writeln!(file, "{}", table.names().join(","))?;
        for row in 0..table.row_count() {
            let cells: Vec<_> = table.columns().iter().map(|column| cell(column, row)).collect();
            writeln!(file, "{}", cells.join(","))?;
        }
        Ok(())
    })
}
