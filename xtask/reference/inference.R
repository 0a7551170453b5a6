# Expected values for lm and logit, from R with broom, car, sandwich and lmtest.
# Run from the repository's root: Rscript xtask/reference/inference.R

library(splines)
invisible(Sys.setlocale("LC_COLLATE", "C"))

read <- function(data) read.csv(file.path("datasets", paste0(data, ".csv")), header = data != "wdbc")

# Each entry is a formula, or a formula and its column of weights.
linear <- list(
  sim1 = list("y ~ x", "y ~ 1", "y ~ 0 + x", "y ~ poly(x, 3)", "y ~ x + I(x^2)", "y ~ ns(x, 4)",
              "log(y) ~ sqrt(x)", "y ~ factor(x)", c("y ~ x", "x"), "y ~ x + offset(log(x))"),
  sim2 = list("y ~ x", "y ~ 0 + x", "y ~ relevel(factor(x), ref = \"c\")"),
  sim3 = list("y ~ x1 + x2", "y ~ x1 * x2", "y ~ x2 / x1", "y ~ x1:x2", "y ~ x2 + x1 - 1", "y ~ .",
              "y ~ poly(x1, 2) * x2", "y ~ x2 * factor(rep)", c("y ~ x1 * x2", "rep")),
  sim4 = list("y ~ x1 + x2", "y ~ x1 * x2", "y ~ (x1 + x2 + rep)^2", "y ~ abs(x1) + exp(x2)",
              "y ~ I(x1 > 0) * x2", "y ~ x1 + x2 + I(x1 + x2) + rep"),
  mtcars = list("mpg ~ wt", "mpg ~ wt + hp", "mpg ~ . - model", "mpg ~ wt * hp * qsec",
                "log(mpg) ~ log(wt) + log2(hp) + log10(disp)", "mpg ~ factor(cyl) + wt + factor(gear)",
                "mpg ~ factor(cyl) * factor(gear)", "mpg ~ factor(carb) + wt", "I(100 / mpg) ~ wt + I(hp / wt)",
                "mpg ~ scale(wt) + scale(hp)", "mpg ~ poly(hp, 3, raw = TRUE)", "mpg ~ 0 + wt + hp",
                "mpg ~ 0 + factor(am):factor(vs)", "scale(mpg) ~ log1p(carb)", c("mpg ~ hp + factor(am)", "wt"),
                c("mpg ~ wt + hp", "vs"), c("mpg ~ 0 + wt + offset(qsec)", "gear")),
  iris = list("Sepal.Length ~ .", "Petal.Width ~ Petal.Length * Species", "Sepal.Width ~ Species",
              "Sepal.Length ~ ns(Petal.Length, df = 3) + Species"),
  penguins = list("body_mass_g ~ flipper_length_mm", "body_mass_g ~ .", "body_mass_g ~ species * sex",
                  "bill_depth_mm ~ bill_length_mm * species", "body_mass_g ~ species * island",
                  "log(body_mass_g) ~ sex + factor(year) + scale(bill_length_mm)",
                  "body_mass_g ~ species / sex + year", c("bill_length_mm ~ species + sex", "body_mass_g")),
  wine = list("alcohol ~ .", "proline ~ factor(cultivar) * alcohol"),
  wdbc = list("V3 ~ V2 + V4 + V5 + V6")
)
logistic <- list(
  mtcars = list("am ~ wt", "am ~ 1", "am ~ wt + hp", "vs ~ mpg + factor(am)", "am ~ 0 + drat + wt",
                "vs ~ log(disp)", "am ~ wt + offset(drat)", "am ~ wt + I(2 * wt) + hp",
                "I(mpg > 20) ~ qsec", c("am ~ wt + hp", "carb"), "am ~ 0 + offset(3 - wt)"),
  penguins = list("sex ~ body_mass_g", "sex ~ species * body_mass_g", "sex ~ .",
                  "sex ~ poly(year, 2) + island + bill_depth_mm"),
  iris = list("I(Species == \"versicolor\") ~ Sepal.Length * Sepal.Width",
              "I(Species == \"virginica\") ~ Petal.Length + Petal.Width"),
  wdbc = list("V2 ~ V3 + V4", "V2 ~ V3 + V4 + V5 + V6 + V7 + V8 + V9 + V10 + V11 + V12")
)

attempt <- function(value) tryCatch(suppressMessages(suppressWarnings(value)), error = function(e) NULL)
test <- function(result) if (!is.null(result)) unname(c(result$statistic, result$p.value))
aligned <- function(values, names) unname(values[names])

describe <- function(data, entry, is_logit) {
  table <- read(data)
  formula <- as.formula(entry[1])
  weights <- if (length(entry) > 1) table[[entry[2]]]
  if (is_logit && is.character(table[[deparse(formula[[2]])]])) {
    table[[deparse(formula[[2]])]] <- factor(table[[deparse(formula[[2]])]])
  }
  arguments <- list(formula, data = table, weights = weights)
  fit <- suppressWarnings(if (is_logit) {
    # glm takes its errors from the step before the last, so it is run again from its answer.
    # A smaller epsilon would also stop it from finding aliased columns.
    settings <- list(family = binomial, control = list(epsilon = 1e-10, maxit = 100))
    start <- coef(do.call(glm, c(arguments, settings)))
    do.call(glm, c(arguments, settings, list(start = replace(start, is.na(start), 0))))
  } else {
    do.call(lm, arguments)
  })
  terms <- names(coef(fit))
  used <- names(hatvalues(fit))
  # glm's residuals lose their digits where a probability is nearly 0 or 1.
  if (is_logit) used <- used[abs(fit$linear.predictors[used]) < 15]
  rows <- used[round(seq(1, length(used), length.out = 3))]
  has_offset <- !is.null(fit$offset)
  has_intercept <- attr(terms(fit), "intercept") == 1
  intervals <- attempt(if (is_logit) confint.default(fit, level = 0.9) else confint(fit, level = 0.9))
  anova <- attempt(if (is_logit) anova(fit, test = "LRT")[-1, ] else head(anova(fit), -1))

  expected <- list(
    estimate = unname(coef(fit)),
    std_error = sqrt(aligned(diag(vcov(fit)), terms)),
    p_value = attempt(broom::tidy(fit)$p.value),
    lower = unname(intervals[, 1]),
    anova_df = anova$Df[anova$Df > 0],
    anova_deviance = anova[[2]][anova$Df > 0],
    anova_p = anova[[5]][anova$Df > 0],
    .fitted = aligned(fitted(fit), rows),
    .resid = aligned(residuals(fit, "response"), rows),
    .hat = aligned(hatvalues(fit), rows),
    .cooksd = if (fit$rank > 0) aligned(cooks.distance(fit), rows),
    .std.resid = aligned(rstandard(fit), rows)
  )
  # sandwich counts rows of weight 0 in one place and not in another.
  if (!any(weights == 0, na.rm = TRUE) && fit$rank > 0) {
    types <- if (max(hatvalues(fit)) < 1 - 1e-9) 0:3 else 0:1
    for (type in paste0("HC", types)) {
      variances <- diag(suppressWarnings(sandwich::vcovHC(fit, type)))
      # A coefficient that one row decides has variance 0, of which only rounding is left.
      if (all(variances > 1e-12 * diag(vcov(fit, complete = FALSE)))) {
        expected[[type]] <- sqrt(aligned(variances, terms))
      }
    }
  }
  vif <- if (has_intercept) attempt(car::vif(fit))
  expected$vif <- unname(if (is.matrix(vif)) vif[, 1] else vif)
  glance <- as.list(broom::glance(fit))

  new <- table[rows, ]
  if (is_logit) {
    link <- attempt(predict(fit, new, se.fit = TRUE))
    if (fit$rank > 0) expected$confidence <- unname(plogis(link$fit + qnorm(0.95) * link$se.fit))
    if (length(terms) > has_intercept && !has_offset) {
      table$.score <- fit$linear.predictors[rownames(table)]
      arguments[[1]] <- update(formula(fit), . ~ . + I(.score^2) + I(.score^3))
      arguments$data <- table
      larger <- suppressWarnings(do.call(glm, c(arguments, settings)))
      rao <- anova(fit, larger, test = "Rao")
      expected$reset <- c(rao$Rao[2], rao[["Pr(>Chi)"]][2])
    }
  } else {
    # R 4.2 counts an offset as explained variation.
    if (has_offset) glance[c("r.squared", "adj.r.squared", "statistic", "p.value")] <- NULL
    # broom gives no F test for a single coefficient.
    if (length(terms) == 1) glance[c("statistic", "p.value", "df")] <- NULL
    expected$studentised <- aligned(rstudent(fit), rows)
    row_weights <- if (is.null(weights)) 1 else new[[entry[2]]]
    for (interval in c("confidence", "prediction")) {
      bounds <- attempt(predict(fit, new, interval = interval, level = 0.9, weights = row_weights))
      expected[[interval]] <- unname(bounds[, "upr"])
    }
    # lmtest supposes none of these.
    if (is.null(weights) && !has_offset && !anyNA(coef(fit))) {
      expected$durbin_watson <- attempt(test(lmtest::dwtest(fit, iterations = 100)))
      if (has_intercept) expected$breusch_pagan <- attempt(test(lmtest::bptest(fit)))
      powers <- outer(fitted(fit) / max(abs(fitted(fit))), 2:3, `^`)
      if (qr(cbind(model.matrix(fit), powers))$rank == fit$rank + 2) {
        expected$reset <- test(lmtest::resettest(fit))
      }
    }
  }
  list(data = jsonlite::unbox(data), formula = jsonlite::unbox(entry[1]),
       weights = jsonlite::unbox(entry[2]), terms = as.character(terms), rows = as.integer(rows) - 1L,
       glance = lapply(glance, function(value) jsonlite::unbox(as.numeric(value))),
       expected = Filter(function(values) length(values) > 0, expected))
}

write <- function(name, cases, is_logit) {
  lines <- unlist(lapply(names(cases), function(data) lapply(cases[[data]], function(entry) {
    jsonlite::toJSON(describe(data, entry, is_logit), digits = I(11), na = "null")
  })))
  writeLines(lines, file.path("crates/fitcheck-models/tests/it/inference/fixtures", name))
}

write("lm.jsonl", linear, FALSE)
write("logit.jsonl", logistic, TRUE)

# Single values, by name.
cars <- read("mtcars")
penguins <- read("penguins")
flowers <- read("iris")
last_test <- function(table, statistic) c(table[[statistic]][2], table[[ncol(table)]][2])
binary <- function(formula, data) glm(formula, binomial, data, control = list(epsilon = 1e-12))

# On two degrees of freedom the p-value has a closed form; lmtest's integral gets 8 digits of it.
two_df_durbin_watson <- function(fit) {
  roots <- svd(diff(qr.Q(fit$qr, complete = TRUE)[, -(1:fit$rank)]))$d^2
  d <- unname(lmtest::dwtest(fit)$statistic)
  c(d, 2 / pi * atan(sqrt((d - roots[2]) / (roots[1] - d))))
}

i <- 1:20000
large <- as.data.frame(outer(i, 1:30, function(i, j) sin(0.37 * i * j + j)))
large$y <- large$V1 + large$V2 / 2 + (i^2 %% 20011)^2 %% 20011 / 20011
large_fit <- lm(y ~ ., large)
large_logit <- binary(I(y > 0.5) ~ . - V1, large)

# The penalised pipelines, from their definitions. Their scaler divides by n.
standardise <- function(x, by) scale(x, colMeans(by), apply(by, 2, sd) * sqrt(1 - 1 / nrow(by)))
ridge <- function() {
  known <- !is.na(penguins$body_mass_g)
  fill <- function(x) replace(x, is.na(x), median(x[known]))
  x <- model.matrix(~ species + log(fill(flipper_length_mm)), penguins)[, -1]
  x <- standardise(x, x[known, ])
  y <- penguins$body_mass_g[known]
  slopes <- solve(crossprod(x[known, ]) + 10 * diag(3), crossprod(x[known, ], y))
  mean(y) + x[1:4, ] %*% slopes
}
multinomial <- function() {
  x <- as.matrix(flowers[1:4])
  x <- cbind(1, prcomp(standardise(x, x))$x[, 1:2])
  y <- model.matrix(~ 0 + Species, flowers)
  b <- matrix(0, 3, 3)
  for (step in 1:50000) {
    p <- proportions(exp(x %*% b), 1)
    b <- b - (crossprod(x, p - y) + b * c(0, 1, 1)) / 200
  }
  p[c(1, 60, 150), 2]
}
saved_lm <- lm(scale(mpg) ~ poly(hp, 2) + ns(wt, 2) + factor(cyl) + I(am == 1) + scale(qsec) +
                 offset(drat / 10), cars, weights = gear)

values <- list(
  nested_lm = last_test(anova(lm(mpg ~ I(wt + hp), cars), lm(mpg ~ wt * hp, cars)), "F"),
  nested_logit = last_test(anova(binary(am ~ wt, cars), binary(am ~ wt + hp, cars), test = "LRT"), "Deviance"),
  likelihood_ratio = last_test(anova(binary(am ~ 1, cars), binary(am ~ wt + hp, cars), test = "LRT"), "Deviance"),
  odds_ratio = exp(c(coef(binary(am ~ wt, cars))[2], confint.default(binary(am ~ wt, cars))[2, ])),
  covariance = vcov(lm(mpg ~ wt + hp, cars)),
  durbin_watson_negative = test(lmtest::dwtest(mpg ~ wt, data = cars, alternative = "less")),
  durbin_watson_two_sided = test(lmtest::dwtest(mpg ~ wt, data = cars, alternative = "two.sided")),
  durbin_watson_five_rows = two_df_durbin_watson(lm(mpg ~ wt + hp, cars[1:5, ])),
  large_estimate = coef(large_fit)[1:3],
  large_hc3 = sqrt(diag(sandwich::vcovHC(large_fit)))[1:3],
  large_cooks = cooks.distance(large_fit)[c(1, 10000, 20000)],
  large_durbin_watson = test(lmtest::dwtest(large_fit)),
  large_breusch_pagan = test(lmtest::bptest(large_fit)),
  large_reset = test(lmtest::resettest(large_fit)),
  large_logit = coef(summary(large_logit))[2, 1:2],
  saved_lm = predict(saved_lm, cars, interval = "prediction", weights = cars$gear)[c(1, 20, 32), "upr"],
  saved_logit = predict(binary(factor(sex) ~ . - island - year, penguins), penguins[1:4, ], type = "response"),
  saved_aliased = with(penguins, tapply(body_mass_g, list(species, island), mean, na.rm = TRUE))[cbind(
    c("Adelie", "Gentoo", "Gentoo", "Chinstrap", "Chinstrap"), c("Dream", "Dream", "Biscoe", "Biscoe", "Dream"))],
  saved_linear = ridge(),
  saved_logistic = multinomial()
)
writeLines(jsonlite::toJSON(lapply(values, as.numeric), digits = I(12), na = "null", pretty = TRUE),
           "crates/fitcheck-models/tests/it/inference/fixtures/values.json")
