"""Units of time."""

NS_PER_SECOND = 10**9
SECONDS_PER_DAY = 24 * 60 * 60
