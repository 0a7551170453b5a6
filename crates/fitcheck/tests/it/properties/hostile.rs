//! No call panics on empty, constant, mismatched, non-finite or extreme input.

use std::fmt::Display;
use std::panic::{AssertUnwindSafe, catch_unwind};

use fitcheck::matrix::Impute;
use fitcheck::prelude::*;

use super::case::pick;
use super::for_seeds;

const ODD: [f64; 10] = [
    f64::NAN,
    f64::INFINITY,
    f64::NEG_INFINITY,
    f64::MAX,
    f64::MIN,
    5e-324,
    1e139,
    1e-139,
    -0.0,
    -1.0,
];

/// Plain, constant or coarse values, now and then with odd ones among them.
fn values(random: &mut Random, count: usize) -> Vec<f64> {
    let scale = pick(random, &[1.0, 1.0, 1.0, 1.0, 1.0, 1e130, 1e-130]);
    let levels = pick(random, &[0, 0, 0, 1, 2, 2, 3]);
    let mut draw = || if levels == 0 { random.normal() } else { random.below(levels) as f64 };
    let mut values: Vec<_> = (0..count).map(|_| scale * draw()).collect();
    for _ in 0..pick(random, &[0, 0, 0, 0, 0, 1, 2, count]).min(count) {
        values[random.below(count)] = pick(random, &ODD);
    }
    values
}

/// Prints the outcome, since that must not panic either.
fn show<T: Display>(outcome: Result<T>) -> Option<T> {
    let text = outcome.as_ref().map_or_else(Error::to_string, T::to_string);
    assert!(!text.is_empty());
    outcome.ok()
}

/// Gives `calls` a number of rows, and counts a panic as a fault.
fn sweep(quick: u64, calls: impl Fn(&mut Random, usize) -> Option<()>) {
    for_seeds(quick, |seed| {
        let random = &mut Random::new(seed);
        let rows = pick(random, &[0, 1, 2, 3, 4, 6, 12, 12, 30, 30]);
        catch_unwind(AssertUnwindSafe(|| _ = calls(random, rows))).map_err(|_| "a panic".into())
    });
}

fn matrix(random: &mut Random, rows: usize) -> Array2<f64> {
    let columns = pick(random, &[0, 1, 1, 2, 2, 3, 5]);
    let cells = (0..columns).flat_map(|_| values(random, rows)).collect();
    Array2::from_shape_vec((columns, rows), cells).unwrap().reversed_axes()
}

/// A list that is now and then one too long.
fn beside(random: &mut Random, rows: usize) -> Vec<f64> {
    let extra = usize::from(random.below(20) == 0);
    values(random, rows + extra)
}

fn pipeline(random: &mut Random) -> Pipeline {
    let penalty = pick(random, &[0.0, 0.0, 0.0, 1.0, 1.0, 1.0, 1e-300, 1e300, f64::NAN]);
    let logistic = LogisticRegression::new().c(1.0 / penalty);
    let pipeline = match random.below(6) {
        0 | 1 => Pipeline::new(Ridge::new(penalty)),
        2 => Pipeline::new(Ridge::new(penalty).without_intercept()),
        3 => Pipeline::new(logistic),
        4 => Pipeline::new(logistic.without_intercept()),
        _ => Pipeline::new(logistic.penalize_intercept().class_weights(ClassWeights::Balanced)),
    };
    let pca = pick(
        random,
        &[None, None, None, Some(Pca::all()), Some(Pca::new(1)), Some(Pca::explaining(0.9))],
    );
    pipeline
        .impute(pick(random, &[None, Some(Impute::Median)]))
        .scale(random.below(2) == 0)
        .pca(pca)
}

#[test]
fn estimators_and_validation() {
    sweep(600, |random, rows| {
        let (x, y, model) = (matrix(random, rows), beside(random, rows), pipeline(random));
        let weights: Vec<_> = beside(random, rows).iter().map(|weight| weight.abs()).collect();
        for fit in
            [model.fit(&x, &y), model.fit_weighted(&x, &y, &weights)].into_iter().filter_map(show)
        {
            _ = (fit.predict(&x), fit.predict(&matrix(random, 2)));
        }
        let metrics = match model.task() {
            fitcheck::Task::Regression => [Rmse, Mae, R2, Mse],
            _ => [Accuracy, LogLoss, RocAuc, Mcc],
        };
        let (metric, count) =
            (metrics[random.below(4)].clone(), pick(random, &[0, 1, 2, 2, 3, 3, usize::MAX]));
        let splitter = || -> Box<dyn Splitter> {
            match rows % 5 + count % 2 {
                0 => Box::new(Folds::new(count)),
                1 => Box::new(LeaveOneOut),
                2 => Box::new(StratifiedKFold::new(count)),
                3 => Box::new(Bootstrap::new(count)),
                _ => Box::new(TimeSeriesSplit::new(count)),
            }
        };
        let mut validation = Validation::new(splitter(), metric.clone());
        if random.below(3) == 0 {
            validation = validation.weights(&weights);
        }
        let cv = show(validation.cross_validate(&model, &x, &y))?;
        _ = (cv.plot().to_svg(), cv.out_of_fold.roc_curve(), cv.out_of_fold.confusion_matrix());
        show(validation.permutation_test(&model, &x, &y, 2));
        show(validation.permutation_importance(&model, &x, &y, 1));
        show(compare("a", &model).with("b", &model).run_with(&x, &y, &validation));
        _ = show(learning_curve(&model, &x, &y, splitter(), metric, 3))?.plot().to_svg();
        None
    });
}

#[test]
fn inference_and_reports() {
    sweep(400, |random, rows| {
        let columns = ["x", "z", "y", "w", "g"].map(|name| Column::new(name, values(random, rows)));
        let table = Table::from_columns(columns).unwrap();
        let terms =
            ["x", "1", "0", "0 + x", "x * z", "x + offset(z)", "poly(x, 2)", "x * I(g > 0)"];
        let left = pick(random, &["y", "I(y > 0)"]);
        let formula = format!("{left} ~ {}", pick(random, &terms));
        let weights = if random.below(3) == 0 {
            table.numbers("w").ok()?.iter().map(|w| w.abs()).collect()
        } else {
            vec![1.0; rows]
        };
        let examine = |fit: &fitcheck::models::inference::Inference| {
            _ = (fit.vif().to_string(), show(fit.robust(Robust::Hc3)), show(fit.augment()));
            _ = (show(fit.reset()), show(fit.add_residuals(&table)));
            show(fit.predict_interval(&table, Interval::Confidence(0.9)));
            SavedModel::from_json(fit.model().to_json()).unwrap();
        };
        if let Some(fit) = show(lm_weighted(&formula, &table, &weights)) {
            examine(&fit);
            _ = (fit.anova().to_string(), show(fit.breusch_pagan()), show(fit.durbin_watson()));
            _ = (random.below(8) == 0).then(|| fit.plot().to_svg());
        }
        if let Some(fit) = show(logit_weighted(&formula, &table, &weights)) {
            examine(&fit);
            _ = (show(fit.anova()), fit.binned_residuals(), fit.quantile_residuals(0));
            _ = (random.below(8) == 0).then(|| fit.plot().to_svg());
        }
        _ = (random.below(8) == 0)
            .then(|| show(check(&formula, &table)).map(|report| report.to_html()));
        None
    });
}

#[test]
fn statistics_and_metrics() {
    use fitcheck::stats::*;
    sweep(400, |random, rows| {
        let (a, b) = (values(random, rows), beside(random, rows));
        let (p, count) =
            (pick(random, &[0.0, 0.5, 1.0, 2.0, f64::NAN]), pick(random, &[0, 1, 3, usize::MAX]));
        _ = (mean(&a), std_dev(&a), quantile(&a, p), ecdf(&a).map(|ecdf| ecdf.band(p)));
        _ = (show(linregress(&a, &b)), lowess_with(&a, &b, p, 2).map(|smooth| smooth.at(p)));
        _ = (show(shapiro_wilk(&a)), show(anderson_darling(&a)), show(lilliefors(&a)));
        _ = (show(ks_two_sample(&a, &b)), show(ljung_box(&a, count)), durbin_watson(&a));
        _ = (show(autocorrelation(&a, count)), moving_average(&a, isize::MIN..=isize::MAX));
        let family =
            pick(random, &[Family::Normal, Family::Gamma, Family::Weibull, Family::LogNormal]);
        _ = (show(probplot_against(&a, family)), qqplot(&a, &b).map(|qq| qq.plot().to_svg()));
        for name in Metric::names() {
            _ = Metric::named(name).unwrap().score(&a, &b);
        }
        _ = (show(roc_curve(&a, &b)), show(precision_recall_curve(&a, &b)));
        _ = (show(calibration_curve(&a, &b, count)), show(confusion_matrix(&a, &b)));
        _ = train_test_split(&matrix(random, rows), &b, p, 0);
        _ = stratified_train_test_split(&matrix(random, rows), &b, p, 0);
        _ = Figure::new().with(Layer::points(&a, &b)).with(Layer::histogram(&a)).to_svg();
        None
    });
}
