# Include from .gitlab-ci.yml. docs/ci.md says how to accept a baseline.
reducebench:
  stage: test
  tags: [gpu]
  # Two jobs on one GPU would slow each other.
  resource_group: reducebench
  timeout: 30m
  variables:
    BASELINE: results/baseline.csv
  script:
    - cmake -B build -DREDUCEBENCH_TESTS=OFF
    - cmake --build build --parallel "$(nproc)"
    # Status 1 is a finding, which compare weighs against the baseline.
    - |
      build/reducebench run --backend cuda --suite ci --commit "$CI_COMMIT_SHA" \
        --label "$CI_COMMIT_REF_NAME" -o new.csv || [ $? -eq 1 ]
    - |
      if [ ! -f "$BASELINE" ]; then
        echo "No baseline yet: commit new.csv from this job's artifacts as $BASELINE"
        exit 1
      fi
    - build/reducebench compare "$BASELINE" new.csv --format junit -o gate.xml || [ $? -eq 1 ]
    - build/reducebench compare "$BASELINE" new.csv
  artifacts:
    when: always
    paths: [new.csv]
    reports:
      junit: gate.xml
