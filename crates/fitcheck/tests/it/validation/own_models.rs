//! A user's own estimator: what it is shown, and what it may not return.

use std::sync::Mutex;

use fitcheck::estimator::{Classification, Job, Sink};
use fitcheck::prelude::*;
use fitcheck::{BATCH, Classes, ErrorKind, Matrix, Model, Predictions, View};

use super::{assert_refused, column};

type Answer = fn(usize, Classes) -> Predictions;
type Log = Mutex<Vec<Vec<usize>>>;

const FIRST_CLASS: Answer = |rows, classes| codes(vec![0; rows], classes);

/// Records its training rows, and answers as it is told to.
struct Spy<'a> {
    trained: &'a Log,
    answer: Answer,
}

struct Answering(Answer, Classes);

impl Estimator for Spy<'_> {
    type Input = Matrix;
    type Kind = Classification;
    type Model = Answering;

    fn fit_view(&self, view: &View<'_>) -> Result<Answering> {
        self.trained.lock().unwrap().push(view.rows().to_vec());
        Ok(Answering(self.answer, view.classes()?.clone()))
    }

    fn fit_many(jobs: Vec<Job<'_, Self, Matrix>>, done: &Sink<'_, Answering>) {
        assert!(jobs.len() <= BATCH);
        for (index, job) in jobs.iter().enumerate() {
            done(index, job.settings.fit_view(&job.view));
        }
    }
}

impl Model for Answering {
    type Input = Matrix;

    fn predict_view(&self, view: &View<'_>) -> Result<Predictions> {
        assert!(view.target().is_err(), "a model must not see what it is to predict");
        Ok(self.0(view.row_count(), self.1.clone()))
    }
}

fn codes(codes: Vec<u32>, classes: Classes) -> Predictions {
    Predictions::Classes { codes, classes, probabilities: None }
}

#[test]
fn learning_subsets_are_nested_proportional_and_within_the_training_rows() -> Result<()> {
    let y: Vec<_> = (0..200).map(|row| [0, 0, 0, 1][row % 4] + 2 * usize::from(row < 3)).collect();
    let splitters: [Box<dyn Splitter>; 2] = [Box::new(5), Box::new(Bootstrap::new(5))];
    for splitter in splitters {
        let log = Log::default();
        let spy = Spy { trained: &log, answer: FIRST_CLASS };
        let curve = learning_curve(&spy, &column(0..200), &y, &splitter, Accuracy, 40)?;
        let trained = log.into_inner().unwrap();
        assert_eq!(trained.len(), 200);
        for (fold, split) in splitter.split(&y)?.iter().enumerate() {
            let subsets: Vec<_> = trained[fold..].iter().step_by(5).collect();
            assert!(subsets.iter().map(|rows| rows.len()).eq(curve.train_sizes.clone()));
            assert!(subsets.windows(2).all(|pair| pair[0].iter().all(|row| pair[1].contains(row))));
            assert_eq!(subsets[39], &split.train);
            for (rows, class) in combinations(subsets, 0..3) {
                let [own, all] =
                    [rows, &split.train].map(|r| r.iter().filter(|&&r| y[r] == class).count());
                let fair = (all * rows.len()) as f64 / split.train.len() as f64;
                assert!(
                    (own > 0) == (all > 0) && (own as f64 - fair).abs() < 2.0 && rows.is_sorted()
                );
            }
        }
    }
    Ok(())
}

#[test]
fn a_search_keeps_the_copies_of_a_resampled_row_on_one_side() -> Result<()> {
    let log = Log::default();
    let spy = |()| Spy { trained: &log, answer: FIRST_CLASS };
    let (search, y) = (Search::grid([()], spy, 2, Accuracy), [0, 1].repeat(20));
    cross_validate(&search, &column(0..40), &y, Bootstrap::new(1), Accuracy)?;
    let [first, second, refit] = &log.lock().unwrap()[..] else { panic!("three fits") };
    assert!(refit.windows(2).any(|pair| pair[0] == pair[1]));
    assert!(first.len() + second.len() == 40 && first.iter().all(|row| !second.contains(row)));
    Ok(())
}

#[test]
fn unsound_predictions_are_refused() {
    use ErrorKind::*;
    let answers: [(Answer, _, _); 6] = [
        (|rows, classes| codes(vec![0; rows - 1], classes), ShapeMismatch, "has 2"),
        (|rows, classes| codes(vec![2; rows], classes), InvalidValue, "row index 3"),
        (
            |rows, classes| codes(vec![0; rows], classes[..1].into()),
            InvalidValue,
            "list of classes",
        ),
        (FIRST_CLASS, Undefined, "no probabilities"),
        (|rows, _| Predictions::Numbers(vec![0.0; rows]), WrongType, "the predictions"),
        (
            |rows, all| {
                Predictions::from_probabilities(all, Array2::from_elem((rows, 2), f64::NAN))
            },
            InvalidValue,
            "fold 1, row index 3",
        ),
    ];
    let (y, folds) = ([0, 1, 0, 1, 0, 1], GivenFolds::by_row(&[1, 1, 1, 0, 0, 0]));
    for (answer, kind, words) in answers {
        assert_refused(
            cross_validate(
                &Spy { trained: &Log::default(), answer },
                &column(0..6),
                &y,
                &folds,
                LogLoss,
            ),
            kind,
            words,
        );
    }
}
