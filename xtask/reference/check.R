# Prints the figures that crates/fitcheck-report/tests/it/reference.rs expects.
options(digits = 12)
cars <- read.csv("datasets/mtcars.csv")
birds <- read.csv("datasets/penguins.csv", na.strings = c("", "NA"))
show <- function(name, ...) cat(name, ..., "\n")

fit <- lm(mpg ~ wt + hp, cars)
reset <- lmtest::resettest(fit)
curved <- update(fit, . ~ . + I(fitted(fit)^2) + I(fitted(fit)^3))
show("RESET p, share", reset$p.value, 1 - deviance(curved) / deviance(fit))
show("largest VIF", max(car::vif(lm(mpg ~ . - model, cars))))

fit <- lm(mpg ~ hp, cars)
reach <- sqrt(hatvalues(fit) / (1 - hatvalues(fit)))
shift <- max(abs(dffits(fit)))
show("DFFITS, row, p", shift, which.max(abs(dffits(fit))), sum(2 * pt(-shift / reach, 29)))

fit <- lm(body_mass_g ~ bill_length_mm, birds)
size <- abs(rstandard(fit))
x <- fit$model$bill_length_mm
third <- cut(x, c(-Inf, quantile(x, 1:2 / 3), Inf))
means <- tapply(size, third, mean)
show("spread ratio, Levene F", max(means) / min(means), anova(lm(size ~ third))$F[1])
show("lag 1", acf(resid(fit), plot = FALSE)$acf[2])
show("HC3 interval", lmtest::coefci(fit, vcov. = sandwich::vcovHC)[2, ])

fit <- lm(body_mass_g ~ flipper_length_mm, birds)
bends <- poly(fit$model$flipper_length_mm, 3)[, 2:3]
terms <- bends * resid(fit)
show("score test, share", sum(colSums(terms)^2 / pmax(colSums(terms^2), sigma(fit)^2)),
     1 - deviance(update(fit, . ~ bends + flipper_length_mm, data = fit$model)) / deviance(fit))
