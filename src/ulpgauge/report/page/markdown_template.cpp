#include "ulpgauge/report/page/templates.hpp"

namespace ulpgauge::report {

std::string_view markdown_template() {
  return R"md(# Floating-point tolerances

{{overview}}

"K ulps of a base" is K × eps × base. *Held* means that no input tried exceeds the limit; it is not
a proof. Figures in square brackets enclose the true value, and bounds are rounded outward.
{{#any_brackets}}

## Proved bounds, and how tight they are

No input of the linked experiment's domain exceeds the bound, and one reaches the witness.

| Kernel | Ulps of | Format | Proved | Witness | Ratio | By |
|---|---|---|---|---|---|---|
{{#brackets}}
| [{{kernel}}](#{{anchor}}) | {{measure}}{{#error}} for {{error}}{{/error}}{{#outputs}} in {{outputs}}{{/outputs}} | {{format}} | {{bound}} | {{witness}} | {{ratio}} | {{prover}} |
{{/brackets}}
{{/any_brackets}}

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

No claim was refuted.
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

Each tolerance is for one result against the exact value, on the inputs shown. Its first link
leads to code to paste.
{{#advice}}

### {{kernel}}

{{#lack}}
**{{instead}}** {{words}} See [{{name}}](#{{anchor}}).
{{/lack}}
{{#answers}}
- {{format}}: **{{formula}}**{{#error}} for {{error}}{{/error}}{{#outputs}} in {{outputs}}{{/outputs}}. {{words}} See [{{name}}](#{{anchor}}).{{#domain}} Inputs: {{domain}}.{{/domain}}
{{#notes}}
  - {{words}} ([{{name}}](#{{anchor}})).
{{/notes}}
{{/answers}}
{{/advice}}

## Verdicts

| Experiment | Claim | Verdict | Worst seen | Proved | Limit | In |
|---|---|---|---|---|---|---|
{{#experiments}}
{{#claims}}
| {{title}} | [{{name}}](#{{anchor}}) | {{verdict}}{{#remark}} ({{remark}}){{/remark}} | {{worst}} | {{telling}} | {{limit}} | {{measure}} |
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

The error is {{claimed}}{{#error}}, for {{error}}{{/error}}{{#outputs}}, in {{outputs}}{{/outputs}}. {{note}}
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
