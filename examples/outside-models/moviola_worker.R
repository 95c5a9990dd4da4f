# Speaks Moviola's worker protocol (docs/worker-protocol.md) for a model in R. It needs the package jsonlite.
#
# fit(x, y, options, weights) returns any object. x is a data frame; y is numbers, or a factor; weights may be NULL.
# predict(model, x) returns a number for each row or, for classes, a matrix with a column for each level of y.
serve <- function(fit, predict, task = NULL, takes_weights = FALSE, files = character()) {
  requests <- file("/dev/fd/3", "rb", raw = TRUE)
  replies <- file("/dev/fd/4", "wb", raw = TRUE)
  models <- new.env()

  send <- function(header = list(), payload = raw()) {
    header$bytes <- length(payload)
    text <- charToRaw(enc2utf8(jsonlite::toJSON(header, auto_unbox = TRUE, digits = NA)))
    writeBin(c(writeBin(length(text), raw(), size = 4, endian = "little"), text, payload), replies)
    flush(replies)
  }

  table_of <- function(request, payload) {
    set.seed(request$seed)
    numbers <- matrix(readBin(payload, "double", length(payload) / 8, endian = "little"), nrow = request$rows)
    inputs <- seq_along(request$columns)
    list(
      x = setNames(as.data.frame(numbers[, inputs, drop = FALSE]), request$columns),
      vectors = setNames(as.data.frame(numbers[, -inputs, drop = FALSE]), request$vectors)
    )
  }

  answer <- function(request, payload) {
    switch(request$request,
      hello = {
        packages <- sort(loadedNamespaces())
        versions <- lapply(setNames(nm = packages), function(name) format(packageVersion(name)))
        send(list(protocol = 1, versions = versions, files = I(c("moviola_worker.R", files))))
      },
      check = send(c(list(takes_weights = takes_weights), task = task)),
      fit = {
        data <- table_of(request, payload)
        y <- data$vectors$y
        if (length(request$classes) > 0) y <- factor(request$classes[y + 1], request$classes)
        models[[request$model]] <- fit(data$x, y, request$options, data$vectors$weights)
        send()
      },
      predict = {
        numbers <- as.double(predict(models[[request$model]], table_of(request, payload)$x))
        send(payload = writeBin(numbers, raw(), endian = "little"))
      },
      save = send(payload = serialize(models[[request$model]], NULL)),
      load = {
        models[[request$model]] <- unserialize(payload)
        send()
      }
    )
  }

  repeat {
    size <- readBin(requests, "integer", size = 4, endian = "little")
    if (length(size) == 0) break
    request <- jsonlite::parse_json(rawToChar(readBin(requests, "raw", size)), simplifyVector = TRUE)
    payload <- readBin(requests, "raw", request$bytes)
    rm(list = intersect(unlist(request$forget), ls(models)), envir = models)
    tryCatch(answer(request, payload), error = function(error) send(list(error = conditionMessage(error))))
  }
}
