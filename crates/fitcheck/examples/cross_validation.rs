//! A classifier of breast tumours, judged by a test set, by ten folds and by its learning curve.

mod support;

use fitcheck::prelude::*;
use support::{dataset, save};

pub(crate) fn main() -> Result<()> {
    let wdbc = CsvReader::new().no_header().read(dataset("wdbc.csv"))?;
    println!("{}", wdbc.head(5));
    let x = wdbc.select(2..)?.to_array()?;
    let (_, y) = LabelEncoder::fit_transform(wdbc.column("V2")?)?;
    let (x_train, x_test, y_train, y_test) = train_test_split(&x, &y, 0.15, 1)?;

    // Older scikit-learn penalised the intercept too.
    let logistic = LogisticRegression::new().penalize_intercept();
    let pipeline = StandardScaler::new().then(Pca::new(2)).then(logistic.clone());
    let predicted = pipeline.fit(&x_train, &y_train)?.predict(&x_test)?;
    println!("Test accuracy: {:.3}", Accuracy.score(&y_test, &predicted)?);

    let folds = older_folds(&y_train, 10)?;
    let cv = cross_validate(&pipeline, &x_train, &y_train, &folds, Accuracy)?;
    for (index, (fold, score)) in cv.folds.iter().zip(&cv.scores).enumerate() {
        println!("Fold {:2}: class counts {:?}, accuracy {score:.6}", index + 1, fold.train_counts);
    }
    println!("CV accuracy: {:.3} +/- {:.3}", cv.mean, cv.std);
    save("cv_folds", cv.plot())?;

    println!("Counts: {:?}", bincount(&[0, 1, 1, 3, 2, 1, 7])?);
    let weights = [0.3, 0.5, 0.2, 0.7, 1.0, -0.6];
    println!("Weighted counts: {:.1?}", bincount_weighted(&[0, 1, 1, 2, 2, 2], weights)?);

    let pipeline = StandardScaler::new().then(logistic);
    let curve =
        learning_curve(&pipeline, &x_train, &y_train, &folds, Accuracy, Sizes::prefixes(10))?;
    println!("{curve}");
    save("cv_learning_curve", curve.plot())
}

/// The stratified folds of scikit-learn 0.19: each class is cut into `k` blocks, the longer first.
pub(crate) fn older_folds(y: &[usize], k: usize) -> Result<GivenFolds> {
    let blocks = |n| (0..k).flat_map(move |fold| vec![fold; n / k + usize::from(fold < n % k)]);
    let mut classes: Vec<_> = bincount(y)?.into_iter().map(blocks).collect();
    let fold_of_row: Vec<_> = y.iter().filter_map(|&class| classes[class].next()).collect();
    Ok(GivenFolds::by_row(&fold_of_row))
}
