<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="ulpgauge" tests="{{tests}}" failures="{{failures}}" errors="{{errors}}" time="{{time}}">
{{#suites}}
  <testsuite name="{{suite}}" tests="{{tests}}" failures="{{failures}}" errors="{{errors}}" time="{{time}}">
{{#cases}}
    <testcase classname="{{suite}}" name="{{name}}">
      <{{element}}{{#complaint}} type="{{verdict}}" message="{{complaint}}"{{/complaint}}>{{details}}</{{element}}>
    </testcase>
{{/cases}}
  </testsuite>
{{/suites}}
</testsuites>
