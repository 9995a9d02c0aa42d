# Include from your driver's .gitlab-ci.yml, and change the lines marked CHANGE.
clverdict:
  stage: test
  tags: [gpu] # CHANGE: a runner with your device
  variables:
    CLVERDICT: /opt/clverdict # CHANGE: where the tarball of `cargo xtask dist` is unpacked
  parallel:
    matrix:
      - AREA: [svm, c11_atomics, synchronization, runtime]
        SHARD: ["1/2", "2/2"]
  script:
    # CHANGE: install your driver here, and name your device and your baseline below.
    - '"$CLVERDICT/run-shard" "$AREA" "$SHARD" --device gpu0 --baseline ci/clverdict'
  artifacts:
    when: always
    paths: [results/]
    reports:
      junit: results/*/junit.xml
