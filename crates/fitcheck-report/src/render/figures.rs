//! The pictures of a report.

use fitcheck_core::Result;
use fitcheck_core::stats::acf;
use fitcheck_models::inference::Inference;
use fitcheck_plot::prelude::*;
use fitcheck_table::Values;
use fitcheck_validate::OutOfFold;

use crate::checks::{calibration_bins, inflations};
use crate::study::Reference;
use crate::{Finding, FindingId, Report};

/// The most bars in a picture.
const MOST_BARS: usize = 12;

/// A picture for each finding that has one, and then the held-out predictions and the learning curve.
impl Plot for Report {
    fn plot(&self) -> Figure {
        let mut figures: Vec<_> =
            self.findings.iter().filter_map(|one| self.figure_of(one)).collect();
        figures.extend(self.performance_figures());
        figures.extend(self.other_figures());
        figures.retain(|figure| figure.to_svg().is_ok());
        let columns = if figures.len() > 4 { 3 } else { 2 };
        Figure::panels(figures, columns)
            .title(&self.formula)
            .subtitle(&self.verdict)
            .disclosing(&self.warnings)
    }
}

impl Report {
    fn fit(&self) -> Option<&dyn PlotFit> {
        match self.study.reference.as_ref().ok()? {
            Reference::Linear(fit) => Some(fit),
            Reference::Binary(fit) => Some(fit),
            Reference::Pairs(_) => None,
        }
    }

    fn held_out(&self) -> Option<&OutOfFold> {
        Some(&self.study.validation.as_ref().ok()?.out_of_fold)
    }

    pub(super) fn figure_of(&self, finding: &Finding) -> Option<Figure> {
        self.figure_for(finding.id, &finding.columns)
    }

    /// The picture for a check, which is about the first of `columns` where it can be.
    fn figure_for(&self, id: FindingId, columns: &[String]) -> Option<Figure> {
        let (study, column) = (&self.study, columns.first());
        let reference = study.reference.as_ref().ok();
        Some(match (id, column) {
            (FindingId::Nonlinearity, Some(column)) => self.fit()?.plot_residuals_against(column),
            (FindingId::Heteroscedasticity, Some(column)) => self
                .fit()?
                .plot_residuals_against(column)
                .subtitle("The scatter should be equally wide throughout"),
            (FindingId::Nonlinearity, None) => self.fit()?.plot_residuals(),
            (FindingId::Heteroscedasticity, None) => match reference? {
                Reference::Linear(fit) => fit.plot_scale_location(),
                _ => return None,
            },
            (FindingId::NonNormalResiduals, _) => self.fit()?.plot_qq(),
            (FindingId::InfluentialRows, _) => self.fit()?.plot_leverage(),
            (FindingId::Autocorrelation, _) => neighbours(reference?.single()?)?,
            (FindingId::Miscalibration, _) => self.calibration()?,
            (FindingId::Overfitting, _) => self.learning_curve.as_ref()?.plot(),
            (FindingId::NoBetterThanBaseline, _) => {
                let score = self.metrics.iter().find(|score| score.metric == study.loss())?;
                score.plot().title("Each fold against the baseline")
            }
            (FindingId::TargetLeak, Some(column)) => self.response_against(column)?,
            (FindingId::Separation, Some(column)) => self
                .response_against(column)?
                .subtitle("The column that does most to split the classes"),
            (FindingId::Collinearity, _) => {
                self.finding(id)?.evidence.as_ref()?;
                let bars = bars(inflations(study).ok()?).title("Variance inflation");
                bars.with(Layer::vertical(10.0).dashed()).x_label("VIF")
            }
            (FindingId::ClassImbalance, _) => {
                let totals =
                    study.classes.iter().map(ToString::to_string).zip(study.class_totals());
                bars(totals.collect()).title("Classes").x_label("Rows")
            }
            _ => return None,
        })
    }

    /// The pictures of held-out rows that no finding shows.
    pub(super) fn performance_figures(&self) -> Vec<Figure> {
        let unshown = |id| self.finding(id).is_none().then(|| self.figure_for(id, &[])).flatten();
        let predictions = self.held_out().and_then(|held_out| predictions(held_out).ok());
        let all =
            [predictions, unshown(FindingId::Miscalibration), unshown(FindingId::Overfitting)];
        let mut figures: Vec<_> = all.into_iter().flatten().collect();
        // They stand two abreast, and the folds' scores fill a gap.
        if figures.len() % 2 == 1 {
            figures.extend(unshown(FindingId::NoBetterThanBaseline));
        }
        figures
    }

    /// The pictures of residuals for the checks that passed.
    pub(super) fn other_figures(&self) -> Vec<Figure> {
        use FindingId::{Heteroscedasticity, InfluentialRows, NonNormalResiduals, Nonlinearity};
        let ids = [Nonlinearity, NonNormalResiduals, Heteroscedasticity, InfluentialRows];
        let passed = ids.into_iter().filter(|&id| self.passed.iter().any(|one| one.id == id));
        passed.filter_map(|id| self.figure_for(id, &[])).collect()
    }

    fn calibration(&self) -> Option<Figure> {
        let (held_out, classes) = (self.held_out()?, &self.classes);
        let at_fault = self.finding(FindingId::Miscalibration).and_then(|one| one.class.as_ref());
        let class = at_fault.or(classes.get(1).filter(|_| classes.len() == 2))?;
        let two = held_out.of_class(class.clone()).ok()?;
        let curve = two.calibration_curve(calibration_bins(&two)?).ok()?;
        Some(curve.plot().subtitle(format!("Held-out rows; the chance of {class}")))
    }

    /// `None` if `name` is a term and not a column.
    fn response_against(&self, name: &str) -> Option<Figure> {
        let (study, column) = (&self.study, self.study.table.column(name).ok()?);
        let response = study.schema.formula().response_name()?;
        let figure = Figure::new().title(format!("{response} against {name}"));
        let x = column.to_numbers().ok().map(|all| study.rows.gather(&all));
        let classes = study.response.iter().map(|&code| &study.classes[code as usize]);
        Some(match (x, study.classes.is_empty()) {
            (Some(x), true) => {
                figure.with(Layer::points(x, &study.response)).axis_labels(name, response)
            }
            (Some(x), false) => figure.with(Layer::strip(classes, x)).x_label(name),
            (None, is_linear) => {
                let Values::Text { codes, levels } = column.values() else { return None };
                let codes = study.rows.gather(codes).into_iter().map(|code| code as usize);
                if is_linear {
                    let names = codes.map(|code| &levels[code]);
                    return Some(
                        figure.with(Layer::strip(names, &study.response)).x_label(response),
                    );
                }
                let width = study.classes.len();
                let mut counts = vec![0.0; levels.len() * width];
                codes
                    .zip(&study.response)
                    .for_each(|(code, &class)| counts[code * width + class as usize] += 1.0);
                figure
                    .with(Layer::cells(levels, &*study.classes, counts))
                    .axis_labels(response, name)
            }
        })
    }
}

fn predictions(held_out: &OutOfFold) -> Result<Figure> {
    let Ok(observed) = held_out.observed.numbers() else {
        return Ok(match held_out.observed.classes()?.len() {
            2 => held_out.roc_curve()?.plot(),
            _ => held_out.confusion_matrix()?.plot(),
        }
        .subtitle("Held-out rows"));
    };
    Ok(Figure::new()
        .with(Layer::points(held_out.predicted.numbers()?, observed))
        .with(Layer::straight(0.0, 1.0).color(Color::GRAY).size(1.25).dashed())
        .title("Observed against predicted")
        .subtitle("Held-out rows")
        .axis_labels("Predicted", "Observed"))
}

fn neighbours(fit: &Inference) -> Option<Figure> {
    Some(acf(fit.deviance_residuals()).ok()?.plot().title("Autocorrelation of the residuals"))
}

fn bars(mut values: Vec<(String, f64)>) -> Figure {
    let count = values.len();
    values.sort_by(|a, b| b.1.total_cmp(&a.1));
    values.truncate(MOST_BARS);
    let (names, values): (Vec<_>, Vec<_>) = values.into_iter().unzip();
    let figure = Figure::new().with(Layer::bars(names, values));
    if count > MOST_BARS {
        figure.subtitle(format!("The largest {MOST_BARS} of {count}"))
    } else {
        figure
    }
}
