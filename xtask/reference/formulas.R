# Writes what R's model.matrix gives for many formulas, one JSON object a line.
# Run from the repository's root: Rscript xtask/reference/formulas.R
#
# A column is recorded as its sum under irregular weights, which any wrong cell would change.

library(splines)
invisible(Sys.setlocale("LC_CTYPE", "C.UTF-8"))
invisible(Sys.setlocale("LC_COLLATE", "C"))

read <- function(name) read.csv(file.path("datasets", paste0(name, ".csv")), encoding = "UTF-8")
i <- 1:36
data <- list(
  mtcars = read("mtcars")[-1], penguins = read("penguins"), iris = read("iris"),
  sim1 = read("sim1"), sim2 = read("sim2"), sim3 = read("sim3"), sim4 = read("sim4"),
  made = data.frame(
    y = i %% 7, a = c("p", "q")[i %% 2 + 1], b = c("u", "v", "w")[i %/% 2 %% 3 + 1],
    l = i %% 5 < 2, x = i / 4, z = i^2 %% 11 + 1
  )
)
data$odd <- setNames(data$made, c("産量", "soil type", "größe", "if", "2x", "a`b"))

# New data are three training rows with these columns stretched, to beyond their range.
stretched <- list(
  mtcars = c("disp", "hp", "wt", "qsec"), iris = c("Sepal.Width", "Petal.Length"),
  penguins = c("bill_length_mm", "flipper_length_mm"), sim1 = "x", sim2 = character(),
  sim3 = "x1", sim4 = c("x1", "x2"), made = c("x", "z"), odd = "2x"
)

formulas <- list(
  sim1 = c(
    "y ~ x", "y ~ 1", "y ~ 0 + x", "y ~ x - 1", "y ~ -1 + x", "y ~ x + 0 + 1", "y ~ x - 0",
    "y ~ x + x", "y ~ x^2", "y ~ x:x", "y ~ x + I(x^2)", "y ~ I(x**3)", "y ~ poly(x, 1)",
    "y ~ poly(x, 2)", "y ~ poly(x, degree=9)", "y ~ poly(x, deg = 3)", "y ~ poly(x,4,raw=TRUE)",
    "y ~ poly(x, 2, raw = T)", "y ~ poly(x, 2, raw = FALSE)", "y ~ ns(x)", "y ~ ns(x, 1)",
    "y ~ ns(x, 2)", "y ~ ns(x, 3)", "y ~ ns(x, df = 4)", "y ~ ns(x, 5)", "y ~ splines::ns(x, 6)",
    "y ~ ns(x, knots = c(7, 3))", "y ~ ns(x, knots = 5.5)", "y ~ ns(x, knots = 3:5)",
    "y ~ ns(x, knots = c(4, 4, 7))", "y ~ ns(x, 3, Boundary.knots = c(2, 8))",
    "y ~ 0 + ns(x, 4, intercept = TRUE)", "y ~ 0 + ns(x, 2, intercept = TRUE)",
    "y ~ 0 + ns(x, 3, intercept = TRUE)", "y ~ scale(x)", "y ~ scale(x, scale = FALSE)",
    "y ~ scale(x, center = FALSE)", "y ~ scale(x, center = 2, scale = 0.5)", "y ~ scale(x, center = 4)",
    "log(y) ~ log(x)", "sqrt(y) ~ log2(x) + log10(x) + log1p(x)", "1/y ~ exp(-x) + abs(x - 4)",
    "y ~ log(x, 3) + log(x, base = 10) + expm1(x/10)", "scale(y) ~ x", "y - x ~ I(1/x)",
    "y ~ sin(2*pi*x/12) + cos(2*pi*x/12) + tan(x)", "y ~ pmax(x - 5, 0) + pmin(x, 3)",
    "y ~ floor(x/3) + ceiling(x/3)", "y ~ I(-x^2) + I((-x)^2) + I(2^-x) + I(2^x^0.5)",
    "y ~ I(x %% 3) + I(-x %% 3) + I(x %/% 3) + I(-x %/% 3)", "y ~ I(x - 1 - 2) + I(x/2/4*3)",
    "y ~ I(x*100000) + I(x*0.0001) + I(x*0.001) + I(x*123456) + I(x*1e-20) + I(x*1.50)",
    "y ~ I(x*0.12345678901234567) + I(x*1e15) + I(x*1234567890123456789) + I(x*.5)",
    "y ~ I(x > 5)", "y ~ (x > 5)", "y ~ I(x >= 3 & x <= 7) + I(x < 2 | x == 9) + I(!x != 4)",
    "y ~ x * (x > 2 & x < 8) + (!x == 3)",
    "y ~ I(x > 5) - 1", "y ~ I((x > 5) * (x - 5))", "y ~ as.numeric(x > 5)", "y > 15 ~ x",
    "y ~ I(x %in% c(1, 4)) + I(x %in% 6:8)", "y ~ offset(x)", "y ~ x + offset(log(x)) + offset(2*x)"
  ),
  sim2 = c(
    "y ~ x", "y ~ 0 + x", "y ~ factor(x)", "y ~ as.factor(x)", "y ~ relevel(factor(x), 'd')",
    "y ~ relevel(factor(x), ref = 2)", "y ~ factor(x, levels = c('d', 'e', 'b', 'a', 'c'))",
    "y ~ relevel(factor(x, levels = c('d', 'c', 'b', 'a')), 'b')", "y ~ I(x == 'a') + I('b' != x)",
    "y ~ I(x %in% c('a', 'd'))", "y ~ I(x)"
  ),
  sim3 = c(
    "y ~ x1 + x2", "y ~ x1 * x2", "y ~ x2 * x1", "y ~ x1:x2", "y ~ x2/x1", "y ~ x1/x2",
    "y ~ 0 + x2/x1", "y ~ x1 %in% x2", "y ~ 0 + x1 * x2", "y ~ poly(x1, 2) * x2",
    "y ~ x2:ns(x1, 3)", "y ~ x2 * factor(rep)", "y ~ . - sd", "y ~ (. - sd)^2"
  ),
  sim4 = c(
    "y ~ x1 * x2", "y ~ poly(x1, 2) * poly(x2, 3)", "y ~ ns(x1, 2):ns(x2, 3)",
    "y ~ factor(rep) * x1 * x2"
  ),
  iris = c(
    "Sepal.Length ~ .", "log(Sepal.Length) ~ .", "Sepal.Length ~ .^2", "Sepal.Length ~ . * Species",
    "Sepal.Length ~ . - Species - 1", "Sepal.Length ~ Species + .", "Sepal.Length/Sepal.Width ~ .",
    "Sepal.Length ~ ns(log(Petal.Length), 4) + scale(Sepal.Width):Species",
    "Sepal.Length ~ factor(Petal.Width)"
  ),
  mtcars = c(
    "mpg ~ .", "mpg ~ (wt + hp + qsec + disp)^3", "mpg ~ (wt + hp + qsec)^5 - wt:hp",
    "mpg ~ factor(cyl) * factor(am)", "mpg ~ factor(cyl):factor(am)", "mpg ~ factor(carb)",
    "mpg ~ 0 + factor(cyl):factor(am)", "mpg ~ 0 + wt + factor(cyl) + factor(gear)",
    "mpg ~ relevel(factor(cyl), ref = '6') * wt", "mpg ~ factor(cyl)/factor(am)/wt",
    "mpg ~ factor(cyl, levels = c(8, 4, 6))", "mpg ~ factor(cyl > 4) + factor(gear/2)",
    "mpg ~ hp:wt + wt + hp", "mpg ~ poly(disp, 6) + ns(hp, 7)", "mpg ~ I(hp/wt) + I(disp^-1.5)",
    "mpg ~ wt:factor(am) + wt:factor(vs)"
  ),
  penguins = c(
    "body_mass_g ~ .", "body_mass_g ~ species * sex", "body_mass_g ~ species * island",
    "body_mass_g ~ scale(bill_length_mm) + sex", "body_mass_g ~ ns(flipper_length_mm, 4) * sex",
    "log(body_mass_g) ~ species/log(flipper_length_mm) + factor(year)",
    "body_mass_g ~ (species + sex + bill_length_mm)^2", "body_mass_g ~ I(sex == 'male')"
  ),
  odd = c(
    "産量 ~ .", "産量 ~ `soil type` * größe + log(`2x`)", "`産量` ~ `größe`:`if` + I(`a\\`b`^2)"
  )
)

# Random formulas try the rules for order and coding where nobody would think to.
set.seed(1)
random_terms <- function(depth) {
  if (depth == 0) return(sample(c("a", "b", "l", "x", "z"), 1))
  side <- function() {
    inner <- sample(0:(depth - 1), 1)
    if (inner == 0) random_terms(0) else paste0("(", random_terms(inner), ")")
  }
  operators <- sample(c(" + ", ":", "*", "/", " %in% "), sample(1:2, 1), TRUE, c(4, 3, 2, 1, 1))
  text <- paste0(side(), paste0(operators, replicate(length(operators), side()), collapse = ""))
  if (runif(1) < 0.15) paste0("(", text, ")^", sample(2:3, 1)) else text
}
endings <- c("", "", " - 1", " + 0", " - a", " - x - 1", " - b:x", " - a:b")
formulas$made <- unique(replicate(200, paste0("y ~ ", random_terms(2), sample(endings, 1))))

digest <- function(columns) {
  columns <- as.matrix(columns)
  I(unname(colSums(columns * sqrt(seq_len(nrow(columns)) + 1))))
}

describe <- function(text, name) {
  table <- data[[name]]
  frame <- model.frame(as.formula(text), table, drop.unused.levels = TRUE)
  terms <- attr(frame, "terms")
  design <- model.matrix(terms, frame)
  assign <- attr(design, "assign")
  kept <- assign > 0

  new <- table[c(1, nrow(table) %/% 2, nrow(table)), ]
  for (column in stretched[[name]]) new[[column]] <- new[[column]] * c(0.5, 1.03, 1.7)
  predictors <- delete.response(terms)
  new_frame <- model.frame(predictors, new, xlev = .getXlevels(terms, frame))

  offset <- model.offset(frame)
  jsonlite::toJSON(auto_unbox = TRUE, digits = I(14), null = "null", list(
    data = name, formula = text, rows = nrow(frame), intercept = !all(kept),
    terms = I(attr(terms, "term.labels")), assign = I(assign[kept]),
    names = I(as.character(colnames(design)[kept])), design = digest(design[, kept, drop = FALSE]),
    new_design = digest(model.matrix(predictors, new_frame)[, kept, drop = FALSE]),
    response = digest(model.response(frame)), offset = if (!is.null(offset)) digest(offset)
  ))
}

lines <- unlist(lapply(names(formulas), function(name) lapply(formulas[[name]], describe, name)))
writeLines(lines, "crates/fitcheck-formula/tests/fixtures/model_matrix.jsonl", useBytes = TRUE)
