# Simulates two small studies and computes, in R alone, the values that the tests expect.
# Run it in this folder: Rscript make_reference.R
suppressPackageStartupMessages({ library(lmerTest); library(sandwich); library(pROC); library(car) })
set.seed(2024)
found <- list()
keep <- function(key, ...) {
  values <- c(...)
  found[[length(found) + 1]] <<- data.frame(name = key, field = names(values), value = signif(values, 10))
}

answer <- function(d, condition) {
  person <- as.integer(factor(d$participant)); condition <- as.integer(factor(condition))
  d$truth <- d$item %% 2
  d$risk <- ifelse(d$truth == 1, "insignificant", c("mild", "high")[(d$item %/% 2) %% 2 + 1])
  odds <- 0.2 * condition + rnorm(99, 0, 0.6)[person] + rnorm(99, 0, 0.7)[d$item] +
    matrix(rnorm(999, 0, 0.9), 111)[cbind(d$item, condition)] + matrix(rnorm(999, 0, 0.5), 111)[cbind(person, condition)]
  right <- rbinom(nrow(d), 1, plogis(odds))
  d$decision <- ifelse(right == 1, d$truth, 1 - d$truth)
  d$confidence <- pmin(5, pmax(1, round(rnorm(nrow(d), 3 + 0.5 * right))))
  d
}
arms <- rep(c("control", "score", "words"), c(12, 9, 9))
d <- expand.grid(item = 1:14, phase = c("baseline", "treatment"), participant = 1:30, stringsAsFactors = FALSE)
d$arm <- arms[d$participant]
d$stratum <- paste(c("a", "b")[d$participant %% 2 + 1], c("x", "y", "z")[(d$participant %/% 2) %% 3 + 1], sep = "|")
d$condition <- factor(ifelse(d$phase == "baseline", "before", d$arm), c("before", "control", "score", "words"))
d <- answer(d, d$condition)
advised <- d$condition == "score"
d$advice <- ifelse(advised, ifelse(d$item %% 3 == 0, 1 - d$truth, d$truth), NA)
d$initial_decision <- ifelse(advised, rbinom(nrow(d), 1, 0.5), NA)
d$time_ms <- round(rlnorm(nrow(d), 9, 0.5))
d$decision[c(5, 200, 640)] <- NA
write.csv(d[names(d) != "condition"], "parallel.csv", row.names = FALSE, quote = FALSE, na = "")

x <- expand.grid(item = 1:18, participant = 1:18)
x$arm <- c("control", "score", "words")[((x$item - 1) %/% 6 + x$participant) %% 3 + 1]
x <- answer(x, x$arm)
write.csv(x, "crossover.csv", row.names = FALSE, quote = FALSE)

# Measures, straight from their definitions.
rate <- function(hit) 100 * mean(hit, na.rm = TRUE)
detection <- function(p) with(p[!is.na(p$decision), ], qnorm(c(
  (sum(decision == 0 & truth == 0) + 0.5) / (sum(truth == 0) + 1),
  (sum(decision == 0 & truth == 1) + 0.5) / (sum(truth == 1) + 1))))
measures <- list(
  accuracy = function(p) rate(p$decision == p$truth),
  cwa = function(p) rate(ifelse(p$decision == p$truth, 1, -1) * p$confidence / 5),
  over_reliance = function(p) rate(p$decision[p$truth == 0] == 1),
  under_reliance = function(p) rate(p$decision[p$truth == 1] == 0),
  harmful_accepted = function(p) rate(p$decision[p$risk == "high"] == 1),
  d_prime = function(p) -diff(detection(p)),
  criterion = function(p) -mean(detection(p)),
  confidence = function(p) mean(p$confidence),
  overconfidence = function(p) rate((p$confidence + 3) / 8 - (p$decision == p$truth)),
  brier = function(p) mean(((p$confidence + 3) / 8 - (p$decision == p$truth))^2, na.rm = TRUE),
  agreement = function(p) rate(p$decision == p$advice),
  advice_over_reliance = function(p) with(subset(p, advice != truth), rate(decision != truth)),
  advice_under_reliance = function(p) with(subset(p, advice == truth), rate(decision != truth)),
  switch_fraction = function(p) with(subset(p, initial_decision != advice), rate(decision != initial_decision)),
  rair = function(p) with(subset(p, initial_decision != truth & advice == truth), rate(decision == truth)),
  rsr = function(p) with(subset(p, initial_decision == truth & advice != truth), rate(decision == truth)),
  seconds = function(p) median(p$time_ms) / 1000)
score <- function(rows, metric) sapply(split(rows, rows$participant), measures[[metric]])
for (metric in names(measures)) {
  v <- na.omit(score(d[advised, ], metric))
  keep(paste("summary", metric), n = length(v), mean = mean(v), sd = sd(v))
}
after <- score(subset(d, phase == "treatment"), "cwa"); before <- score(subset(d, phase == "baseline"), "cwa")
a <- after[arms == "score"]; b <- after[arms == "control"]; a0 <- before[arms == "score"]
keep("interval", ci_low = t.test(a)$conf.int[1], ci_high = t.test(a)$conf.int[2])

# Tests.
limits <- function(cdf, range) sapply(c(0.975, 0.025), function(tail)
  if (cdf(range[1]) < tail) range[1] else uniroot(function(shift) cdf(shift) - tail, range, tol = 1e-11)$root)
t_row <- function(name, estimate, se, df, sd) {
  t <- estimate / se; ends <- suppressWarnings(limits(function(shift) pt(t, df, shift), c(-20, 20))) * se / sd
  keep(name, statistic = t, df = df, p = 2 * pt(-abs(t), df), estimate = estimate,
       ci_low = estimate - qt(0.975, df) * se, ci_high = estimate + qt(0.975, df) * se,
       effect_size = estimate / sd, effect_low = ends[1], effect_high = ends[2])
}
from_t <- function(name, r, sd) t_row(name, unname(r$statistic * r$stderr), r$stderr, unname(r$parameter), sd)
from_t("welch", t.test(a, b), sqrt((var(a) + var(b)) / 2))
from_t("student", t.test(a, b, var.equal = TRUE), sigma(lm(c(a, b) ~ rep(0:1, c(9, 12)))))
from_t("paired", t.test(a, a0, paired = TRUE), sd(a - a0))
fit <- lm(after ~ arms + before + factor(1:30 %% 2) + factor((1:30 %/% 2) %% 3))
for (kind in c("HC3", "const"))
  t_row(paste("ancova", kind), coef(fit)[[2]], sqrt(vcovHC(fit, kind)[2, 2]), fit$df.residual, sigma(lm(after ~ arms)))
htest <- function(name, r, ...) keep(name, statistic = unname(r$statistic), p = r$p.value, ...)
f_row <- function(name, f, df, df2) {
  ends <- limits(function(shift) pf(f, df, df2, shift), c(0, 200))
  keep(name, statistic = f, df = df, df2 = df2, p = pf(f, df, df2, lower.tail = FALSE),
       effect_size = f * df / (f * df + df2), effect_low = ends[1] / (ends[1] + df + df2 + 1),
       effect_high = ends[2] / (ends[2] + df + df2 + 1))
}
for (equal in c(TRUE, FALSE)) with(oneway.test(after ~ arms, var.equal = equal),
  f_row(if (equal) "anova" else "welch anova", statistic[[1]], parameter[[1]], parameter[[2]]))
tied <- function(v) round(v, 8)
r <- kruskal.test(tied(after), factor(arms)); htest("kruskal-wallis", r, effect_size = r$statistic[[1]] / 29)
curve <- roc(controls = tied(b), cases = tied(a), direction = "<"); area <- as.numeric(auc(curve))
ends <- 2 * plogis(qlogis(area) + qnorm(c(0.025, 0.975)) * sqrt(var(curve)) / (area * (1 - area))) - 1
htest("mann-whitney", wilcox.test(tied(a), tied(b), exact = FALSE),
      effect_size = 2 * area - 1, effect_low = ends[1], effect_high = ends[2])
htest("wilcoxon", suppressWarnings(wilcox.test(tied(a - a0))))
htest("wilcoxon exact", wilcox.test(c(1.5, -0.3, 2.2, 4.1, -1.1, 0.9, 3.3, 2.8)))
htest("mann-whitney exact", wilcox.test(c(1, 4, 6, 9, 12), c(2, 3, 5, 0)))
pairs <- pairwise.t.test(after, arms, pool.sd = FALSE, p.adjust.method = "none")$p.value
for (method in c("holm", "BH"))
  keep(method, setNames(p.adjust(pairs[c(1, 2, 4)], method), c("score v control", "words v control", "score v words")))
ends <- suppressWarnings(prop.test(7, 9, correct = FALSE))$conf.int; keep("wilson", ci_low = 100 * ends[1], ci_high = 100 * ends[2])

# Without one person, so that the orders are uneven. Without a whole order, they cannot be allowed for.
for (name in c("crossover", "unbalanced")) {
  rows <- if (name == "crossover") subset(x, participant > 1) else subset(x, participant %% 3 > 0)
  wide <- sapply(split(rows, rows$arm), score, "cwa"); n <- nrow(wide)
  order <- factor(as.integer(rownames(wide)) %% 3)
  terms <- if (name == "crossover") ~ C(order, sum) else ~ 1
  repeated <- function(test, y) {
    s <- suppressWarnings(summary(Anova(fit <- lm(update(terms, y ~ .), list(y = y)), idata = data.frame(arm = factor(1:3)),
      idesign = ~arm, type = 3), multivariate = FALSE))
    epsilon <- s$pval.adjustments["arm", "GG eps"]
    f_row(paste(name, test), s$univariate.tests["arm", "F value"], 2 * epsilon, 2 * fit$df.residual * epsilon)
  }
  repeated("repeated-measures anova", wide)
  change <- wide[, 2] - wide[, 1]; fit <- lm(update(terms, change ~ .)); row <- coef(summary(fit))[1, ]
  keep(paste(name, "paired"), estimate = row[[1]], statistic = row[[3]], df = fit$df.residual, p = row[[4]],
       ci_low = confint(fit)[1, 1], ci_high = confint(fit)[1, 2], effect_size = row[[1]] / sigma(fit))
  if (name == "crossover") {
    repeated("friedman", t(apply(tied(wide), 1, rank)))
    signed <- sign(tied(change)) * (rank(abs(tied(change))) - sum(tied(change) == 0))
    row <- coef(summary(lm(update(terms, signed ~ .))))[1, ]
    keep("crossover wilcoxon", statistic = row[[3]], p = row[[4]], effect_size = row[[1]] / mean(tapply(abs(signed), order, mean)))
  } else {
    r <- friedman.test(tied(wide)); htest("unbalanced friedman", r, effect_size = r$statistic[[1]] / (2 * n))
    htest("unbalanced wilcoxon", suppressWarnings(wilcox.test(tied(change))))
  }
}

# Mixed models.
model <- function(name, fit) {
  table <- coef(summary(fit))
  for (term in 2:nrow(table)) keep(paste(name, sub("^(condition|arm)", "", rownames(table)[term])),
    estimate = table[term, 1], se = table[term, 2], p = table[term, ncol(table)], log_likelihood = logLik(fit)[1])
}
# One optimiser can stop short on these small samples, so keep the best of three.
logistic <- function(formula, rows) {
  fits <- lapply(c("bobyqa", "nloptwrap", "nlminbwrap"), function(optimizer) suppressWarnings(suppressMessages(
    glmer(formula, rows, binomial, control = glmerControl(optimizer = optimizer, tolPwrss = 1e-12)))))
  fits[[which.max(sapply(fits, logLik))]]
}
d$correct <- d$decision == d$truth; x$correct <- x$decision == x$truth
d$cwa <- 100 * (2 * d$correct - 1) * d$confidence / 5
model("accuracy, intercepts", intercepts <- logistic(correct ~ condition + (1 | item) + (1 | participant), d))
model("accuracy, item slopes", logistic(correct ~ condition + (condition | item) + (1 | participant), d))
full <- ~ condition + (condition | item) + (1 | participant) + (1 | participant:condition)
model("accuracy, full", rates <- logistic(update(full, correct ~ .), d))
model("cwa, full", means <- suppressMessages(lmer(update(full, cwa ~ .), d, control = lmerControl(optimizer = "bobyqa"))))
model("crossover, full", logistic(correct ~ arm + (arm | item) + (arm | participant), x))
ends <- suppressMessages(confint(glmer(formula(intercepts), d, binomial), "theta_", oldNames = FALSE))
for (group in c("item", "participant")) keep(paste("profile", group), setNames(ends[paste0("sd_(Intercept)|", group), ], c("ci_low", "ci_high")))

# Clark's quasi-F, where the mean square for items by arm is below the residual one and so a fit is singular.
before <- subset(d, phase == "baseline" & arm != "control" & !item %in% item[is.na(decision)])
squares <- anova(lm(confidence ~ arm * factor(item) + factor(participant), before))
squares <- setNames(squares[["Mean Sq"]], rownames(squares))
stopifnot(squares[["arm:factor(item)"]] < squares[["Residuals"]])
keep("quasi-F", f = squares[["arm"]] / (squares[["arm:factor(item)"]] + squares[["factor(participant)"]] - squares[["Residuals"]]))

# The unbounded scoring step, with a whole matrix for each variance component.
stepped <- function(fit, weights) {
  rows <- d[rownames(model.frame(fit)), ]; X <- getME(fit, "X"); n <- nrow(X); logit <- isGLMM(fit)
  same <- function(...) { level <- paste(...); outer(level, level, "==") * 1 }
  w <- if (logit) fitted(fit) * (1 - fitted(fit)) else rep(1 / sigma(fit)^2, n)
  y <- if (logit) predict(fit) + residuals(fit, "response") / w else getME(fit, "y")
  V <- diag(1 / w) + sigma(fit)^2 * as.matrix(crossprod(getME(fit, "A")))
  parts <- with(rows, list(same(participant), same(participant, condition), (same(participant, item) - diag(n)) / sqrt(w %o% w)))
  for (i in 1:4) for (j in 1:i) parts <- c(parts, list(same(rows$item) * (X[, i] %o% X[, j] + X[, j] %o% X[, i])))
  if (!logit) parts <- c(parts, list(diag(n)))
  inverse <- solve(V); C <- solve(t(X) %*% inverse %*% X); P <- inverse - inverse %*% X %*% C %*% t(X) %*% inverse
  r <- P %*% y; a <- inverse %*% X %*% C %*% weights; times <- lapply(parts, function(part) P %*% part)
  drift <- if (logit) P %*% ((1 - diag(P) / w) / w * (1 - 2 * fitted(fit))) else 0
  score <- sapply(seq_along(parts), function(j) t(r) %*% parts[[j]] %*% (r - drift * (j != 3)) - sum(diag(times[[j]])))
  information <- sapply(times, function(one) sapply(times, function(other) sum(one * t(other))))
  gradient <- sapply(parts, function(part) t(a) %*% part %*% a) / c(weights %*% C %*% weights)
  units <- sqrt(diag(information)); slope <- solve(information / (units %o% units), gradient / units) / units
  t <- sum(weights * fixef(fit)) / sqrt(c(weights %*% as.matrix(vcov(fit)) %*% weights) * (1 + sum(slope * score)))
  df <- 1 / sum(slope * gradient)
  c(statistic = t, df = df, p = 2 * pt(-abs(t), df))
}
for (metric in c("accuracy", "cwa")) for (kind in c("within", "between"))
  keep(paste(metric, kind), stepped(if (metric == "cwa") means else rates, c(0, -(kind == "between"), 1, 0)))
write.csv(do.call(rbind, found), "values.csv", row.names = FALSE)
