"""Running notebooks, and bringing back what each was seen to hold. Nothing here knows a key.

One of the `executors` hands each `Job` to a `Runner`, which makes trials until one reaches the
notebook's end. Each `trial` has one of the `backends` start a process, holds that to its limits
with a `watch`, and reads its reports through `wire`. `inside` is the code in that process.
"""
