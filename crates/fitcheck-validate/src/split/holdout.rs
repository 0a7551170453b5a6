//! One random division of the rows, the same as scikit-learn's for the same seed.

use fitcheck_core::data::CopyRows;
use fitcheck_core::{Error, ErrorKind, Response, Result, Rows, require};
use rand_mt::Mt;

use super::{Population, population_of};

/// Training predictors, test predictors, training response and test response.
type Parts<X, Y> = (X, X, Y, Y);

/// Sets a random `test_share` of the rows aside: `(x_train, x_test, y_train, y_test)`.
///
/// `x` is a matrix or a table, and `y` a list or a column. The rows and their order are those of
/// scikit-learn's `random_state=seed`. For the indices alone, see
/// [`ShuffleSplit`](super::ShuffleSplit).
///
/// ```
/// let x = ndarray::Array2::zeros((5, 1));
/// let (_, _, train, test) = fitcheck_validate::train_test_split(&x, &[0, 1, 2, 3, 4], 0.4, 42)?;
/// assert_eq!((train, test), (vec![2, 0, 3], vec![1, 4]));
/// # Ok::<(), fitcheck_core::Error>(())
/// ```
pub fn train_test_split<X: CopyRows + ?Sized, Y: CopyRows + ?Sized>(
    x: &X,
    y: &Y,
    test_share: f64,
    seed: u64,
) -> Result<Parts<X::Owned, Y::Owned>> {
    divide(x, y, Holdout::new(x.height(), test_share)?.draw(seed, 0).map(Rows::from))
}

/// [`train_test_split`] that keeps the share of each class on both sides, as `stratify=y` does.
///
/// A response that holds fractions is stratified by its deciles. Rows whose response is missing go
/// last on the training side, where a fit drops and reports them.
pub fn stratified_train_test_split<X: CopyRows + ?Sized, Y: CopyRows + Response<()> + ?Sized>(
    x: &X,
    y: &Y,
    test_share: f64,
    seed: u64,
) -> Result<Parts<X::Owned, Y::Owned>> {
    let population = population_of(y, Vec::new())?;
    let sides = Holdout::new(population.len(), test_share)?.stratified(&population)?.draw(seed, 0);
    let [mut train, test] = sides.map(|side| population.original(&side.into()));
    train.extend(Rows::all(population.total).without(&population.rows.to_vec()).iter());
    divide(x, y, [train, test].map(Rows::from_iter))
}

fn divide<X: CopyRows + ?Sized, Y: CopyRows + ?Sized>(
    x: &X,
    y: &Y,
    [train, test]: [Rows; 2],
) -> Result<Parts<X::Owned, Y::Owned>> {
    require::same_length(("the data", x.height()), ("the response", y.height()))?;
    Ok((x.copy_rows(&train), x.copy_rows(&test), y.copy_rows(&train), y.copy_rows(&test)))
}

/// A share of a count, without the rounding noise that makes 100 × 0.07 exceed 7.
pub(crate) fn share_of(count: usize, share: f64) -> f64 {
    let exact = count as f64 * share;
    if (exact - exact.round()).abs() <= 4.0 * f64::EPSILON * exact { exact.round() } else { exact }
}

pub(super) struct Holdout {
    rows: usize,
    tested: usize,
    strata: Option<Vec<Vec<u32>>>,
}

impl Holdout {
    pub(super) fn new(rows: usize, share: f64) -> Result<Self> {
        require::setting(
            "the test share",
            share,
            share > 0.0 && share < 1.0,
            "one between 0 and 1",
        )?;
        require::at_least("the data", rows, 2)?;
        let tested = share_of(rows, share).ceil() as usize;
        if tested == rows {
            let problem = format!("a test share of {share} leaves none of {rows} rows to train on");
            return Err(Error::new(ErrorKind::TooFewValues, problem, "give a smaller share"));
        }
        Ok(Self { rows, tested, strata: None })
    }

    pub(super) fn stratified(self, population: &Population) -> Result<Self> {
        let strata = population.strata(None)?;
        let single = strata.iter().find(|members| members.len() == 1);
        if let (Some(members), Ok(_)) = (single, population.target.classes()) {
            let problem = "its class has no other row, so it cannot be on both sides";
            let error = Error::new(ErrorKind::TooFewValues, problem, "merge or drop rare classes");
            return Err(error.at_row(population.rows.at(members[0] as usize)));
        }
        Ok(Self { strata: Some(strata), ..self })
    }

    /// The training and the test positions of the split numbered `index`, each in random order.
    pub(super) fn draw(&self, seed: u64, index: usize) -> [Vec<u32>; 2] {
        let mut twister = Twister(match (u32::try_from(seed), index) {
            (Ok(seed), 0) => Mt::new(seed),
            _ => Mt::new_with_key([seed as u32, (seed >> 32) as u32, index as u32]),
        });
        let Some(strata) = &self.strata else {
            let mut test = twister.shuffled((0..self.rows as u32).collect());
            return [test.split_off(self.tested), test];
        };
        let sizes: Vec<usize> = strata.iter().map(Vec::len).collect();
        let trained = twister.apportion(&sizes, self.rows - self.tested);
        // The test side gets all that is left, but scikit-learn draws for it, so the stream must too.
        let left: Vec<usize> = sizes.iter().zip(&trained).map(|(all, used)| all - used).collect();
        twister.apportion(&left, self.tested);
        let (mut train, mut test) = (Vec::new(), Vec::new());
        for (members, count) in strata.iter().zip(trained) {
            let members = twister.shuffled(members.clone());
            train.extend(&members[..count]);
            test.extend(&members[count..]);
        }
        [twister.shuffled(train), twister.shuffled(test)]
    }
}

/// The Mersenne Twister, drawn from as NumPy's `RandomState` does.
struct Twister(Mt);

impl Twister {
    fn shuffled<T>(&mut self, mut items: Vec<T>) -> Vec<T> {
        let mut last = items.len().saturating_sub(1);
        while last > 0 {
            let pick = (self.0.next_u32() & u32::MAX >> (last as u32).leading_zeros()) as usize;
            // A pick past the end is drawn again. It moves nothing, so it needs no branch.
            items.swap(last, pick.min(last));
            last -= usize::from(pick <= last);
        }
        items
    }

    /// Shares `seats` in proportion to `sizes` by largest remainder, with ties drawn by lot.
    fn apportion(&mut self, sizes: &[usize], seats: usize) -> Vec<usize> {
        let total = sizes.iter().sum::<usize>() as f64;
        let quotas: Vec<_> = sizes.iter().map(|&size| size as f64 / total * seats as f64).collect();
        let mut given: Vec<_> = quotas.iter().map(|&quota| quota as usize).collect();
        let mut spare = seats.saturating_sub(given.iter().sum());
        let mut order: Vec<_> = (0..sizes.len()).collect();
        order.sort_by(|&a, &b| quotas[b].fract().total_cmp(&quotas[a].fract()));
        for tied in order.chunk_by(|&a, &b| quotas[a].fract() == quotas[b].fract()) {
            if spare == 0 {
                break;
            }
            let winners = spare.min(tied.len());
            self.shuffled(tied.to_vec())[..winners].iter().for_each(|&party| given[party] += 1);
            spare -= winners;
        }
        given
    }
}
