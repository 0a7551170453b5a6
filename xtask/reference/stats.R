# Quantiles, tests and smooths by R and nortest. Run from the repository's root.
library(nortest)

set.seed(1)
speed <- read.csv("datasets/http_speed.csv")[[1]]
samples <- c(
  lapply(c(3, 4, 5, 6, 8, 11, 12, 25), function(n) round(rnorm(n), 4)),
  lapply(c(9, 40), function(n) round(qnorm(ppoints(n)) + rnorm(n, sd = 0.08), 4)),
  list(round(rexp(30), 4), round(rt(150, 3), 3), speed)
)
result <- function(test) c(test$statistic, test$p.value)
probabilities <- c(0, 0.01, 0.125, 0.25, 0.5, 0.625, 0.9, 1)

describe <- function(x) {
  n <- length(x)
  lags <- min(n - 1, 5)
  list(
    x = x,
    quantiles = if (n <= 12) lapply(1:9, function(t) unname(quantile(x, probabilities, type = t))),
    qqnorm_last = max(qqnorm(x, plot.it = FALSE)$x),
    shapiro = result(shapiro.test(x)),
    anderson = if (n >= 8) result(ad.test(x)),
    lilliefors = if (n >= 5) result(lillie.test(x)),
    acf = drop(acf(x, plot = FALSE)$acf),
    ljung_box = result(Box.test(x, lags, "Ljung-Box"))
  )
}

pair <- function(m, n, shift, digits) {
  x <- round(rnorm(m), digits)
  y <- round(rnorm(n, shift), digits)
  points <- qqplot(x, y, plot.it = FALSE)
  list(x = x, y = y, ks = result(ks.test(x, y, exact = TRUE)), qq_x = points$x, qq_y = points$y)
}

smooth <- function(file, x, y, span, passes) {
  data <- read.csv(file.path("datasets", file))
  curve <- lowess(data[[x]], data[[y]], span, passes)
  kept <- unique(round(seq(1, nrow(data), length.out = 15)))
  list(file = file, columns = c(x, y), span = span, passes = passes,
       x = curve$x[kept], y = curve$y[kept])
}

fixture <- list(
  probabilities = probabilities,
  samples = lapply(samples, describe),
  pairs = list(pair(7, 7, 0, 5), pair(30, 12, 1, 5), pair(9, 40, 0.3, 0), pair(25, 20, 0.8, 1)),
  smooths = list(
    smooth("mtcars.csv", "wt", "mpg", 2 / 3, 3), smooth("sim1.csv", "x", "y", 2 / 3, 3),
    smooth("sim1.csv", "x", "y", 0.1, 0), smooth("mtcars.csv", "disp", "hp", 0.3, 2)
  )
)
jsonlite::write_json(
  fixture, "crates/fitcheck-core/tests/it/stats/fixtures/r.json",
  digits = I(13), auto_unbox = TRUE, null = "null"
)
