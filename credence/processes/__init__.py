"""The processes that do Credence's heavy work. They start when needed, and end when not.

`life` is a child's own side, `nursery` forks children, `child` is the caller's hold on one, and
`pool` shares a few among threads.
"""
