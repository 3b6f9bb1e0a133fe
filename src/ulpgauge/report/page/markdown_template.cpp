#include "ulpgauge/report/page/templates.hpp"

namespace ulpgauge::report {

std::string_view markdown_template() {
  return R"md(# Floating-point tolerances

{{overview}}

"K ulps of a base" is K × eps × base. *Held* means that no input tried exceeds the limit; it is not
a proof. Figures in square brackets enclose the true value, and bounds are rounded outward.

## Findings
{{#highlights}}

### {{heading}}

{{#items}}
- [{{name}}](#{{anchor}}){{#words}} — {{words}}{{/words}}
{{/items}}
{{#any_rest}}
- and {{more}}, below
{{/any_rest}}
{{/highlights}}
{{^highlights}}

No claim was refuted or proved.
{{/highlights}}
{{#any_statements}}

## Statements

| Statement | Verdict | Evidence |
|---|---|---|
{{#statements}}
| {{name}}{{#id}} ({{id}}){{/id}} | {{verdict}} | {{#evidence}}[{{name}}](#{{anchor}}), {{words}}. {{/evidence}}|
{{/statements}}
{{/any_statements}}

## Which tolerance, and why?

Each tolerance is for one result against the exact value, on the inputs shown.
{{#advice}}

### {{kernel}}

{{#formats}}
- {{format}}: {{#formula}}**{{formula}}**{{#error}} for {{error}}{{/error}}{{#outputs}} in {{outputs}}{{/outputs}}. {{/formula}}{{reason}} See [{{name}}](#{{anchor}}){{#spread}}, {{spread}}{{/spread}}.{{#domain}} Inputs: {{domain}}.{{/domain}}{{#notes}} {{words}} ([{{name}}](#{{anchor}})).{{/notes}}
{{/formats}}
{{/advice}}

## Verdicts

| Experiment | Claim | Verdict | Worst seen | Proved | Limit | In |
|---|---|---|---|---|---|---|
{{#experiments}}
{{#claims}}
| {{title}} | [{{name}}](#{{anchor}}) | {{verdict}}{{#remark}} ({{remark}}){{/remark}} | {{worst}} | {{bound}} | {{limit}} | {{measure}} |
{{/claims}}
{{/experiments}}

## Experiments
{{#experiments}}

### <a id="{{chapter}}"></a>{{title}}

Ran {{subject}}, seed {{seed}}.{{#repeat}} To repeat it: {{repeat}}.{{/repeat}}
{{#description}}

{{description}}
{{/description}}
{{#plots}}

![{{caption}}]({{path}}.svg) [CSV]({{path}}.csv)
{{/plots}}
{{#findings}}

Finding {{name}}: {{condition}} is seen in {{count}}. {{note}}
{{/findings}}
{{#claims}}

#### <a id="{{anchor}}"></a>{{name}}: {{verdict}}

Claim: {{claimed}}{{#error}}, for {{error}}{{/error}}{{#outputs}}, in {{outputs}}{{/outputs}}. {{note}}
{{#bracket}}

![{{caption}}]({{path}}.svg) [CSV]({{path}}.csv)
{{/bracket}}
{{#details}}

<details><summary>Evidence, witness and tolerance</summary>

{{#case}}With {{case}}: {{/case}}**{{verdict}}**. {{#complaint}}{{complaint}} {{/complaint}}{{grounds}}
{{#histogram}}

![{{caption}}]({{path}}.svg) [CSV]({{path}}.csv)
{{/histogram}}
{{#witness}}

{{where}}

{{replay}}{{^replay}}{{inputs}}{{/replay}}
{{/witness}}
{{#audit}}

{{slack}}

{{#faults}}
- {{fault}}: {{fate}}
{{/faults}}
{{/audit}}
{{#tolerance}}

Tolerance: **{{formula}}**. {{reason}}
{{#snippets}}

{{language}}:

{{snippet}}
{{/snippets}}
{{/tolerance}}

</details>
{{/details}}
{{/claims}}
{{/experiments}}

## Build, machine and seeds
{{#platforms}}

{{#facts}}
- {{key}}: {{value}}
{{/facts}}
{{/platforms}}
)md";
}

} // namespace ulpgauge::report
