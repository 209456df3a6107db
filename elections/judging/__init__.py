"""Juries and pairwise polls. Pages and the API share these.

`judges` and `pairs` have the steps of those who judge, `chair` has the organisers' actions, and
`standings` has what organisers read. Withdrawing is `elections.lifecycle.amendments.withdraw`.
"""
