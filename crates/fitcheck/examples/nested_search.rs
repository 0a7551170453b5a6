//! A search's own best score flatters it; cross-validating the search does not.
//!
//! The predictors here are pure noise, so no model can be right more than half the time.

use fitcheck::prelude::*;

fn main() -> Result<()> {
    let mut random = Random::new(0);
    let x = Array2::from_shape_simple_fn((100, 2000), || random.normal());
    let y: Vec<_> = (0..100).map(|row| row % 2 == 0).collect();

    let grid = combinations([1, 2, 3, 5, 8, 13, 21, 34, 55], [0.001, 1.0]);
    let pipeline = |(components, c)| {
        StandardScaler::new().then(Pca::new(components)).then(LogisticRegression::new().c(c))
    };
    let search = Search::grid(grid, pipeline, 5, Accuracy);

    let tuned = search.fit(&x, &y)?;
    let nested = cross_validate(&search, &x, &y, 5, Accuracy)?;
    println!("{tuned}\n\n{nested}\n");
    println!("The search's best accuracy: {:.2}", tuned.results.best_score());
    println!("Its nested accuracy:        {:.2}", nested.estimate);
    Ok(())
}
