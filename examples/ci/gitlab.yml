# Add to .gitlab-ci.yml, and set the CI/CD variable TACITLINT_SOURCE to where your team keeps
# tacitlint: a git URL such as git+https://host/tacitlint@v0.1.0, or a wheel.
tacitlint:
  image: python:3.13
  variables:
    GIT_DEPTH: 0 # the merge base must be there
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  script:
    - pip install "$TACITLINT_SOURCE"
    - tacitlint check --from-ref "$CI_MERGE_REQUEST_DIFF_BASE_SHA"
