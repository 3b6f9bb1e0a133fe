#include "ulpgauge/report/page/templates.hpp"
#include "ulpgauge/report/plot/canvas.hpp"

namespace ulpgauge::report {
namespace {

constexpr const char* layout = R"css(
:root { color-scheme: light; --paper: #fff; --ink: #1c2128; --faint: #565f6b; --rule: #d5dae0;
  --tint: #f4f6f8; --link: #0a62a9; --good: #076b4c; --bad: #b3261e; --doubt: #7a5c00 }
* { box-sizing: border-box }
body { margin: 0 auto; max-width: 64rem; padding: 1.5rem 1rem 4rem; background: var(--paper);
  color: var(--ink); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 1.9rem; line-height: 1.2; margin: .5rem 0 }
h2 { margin: 2.6rem 0 .8rem; padding-bottom: .25rem; border-bottom: 2px solid var(--ink) }
h3 { margin: 1.5rem 0 .3rem } h4 { margin: 1rem 0 .2rem } section { margin-top: 2.4rem }
p, ul { margin: .45rem 0; max-width: 52rem } ul { padding-left: 1.2rem } li { margin: .25rem 0 }
a { color: var(--link); text-decoration-thickness: 1px; text-underline-offset: 2px }
nav { display: flex; flex-wrap: wrap; gap: .3rem 1.2rem; margin-top: .8rem }
.lead { font-size: 1.1rem } small, .aside { color: var(--faint) }
.alarm { border-left: 4px solid var(--bad); padding-left: .6rem; font-weight: 600 }
.plain { list-style: none; padding: 0; margin: 0 }
code, pre { font: .86em/1.45 ui-monospace, monospace; background: var(--tint); border-radius: 4px }
code { padding: .1em .25em }
pre { margin: .3rem 0; padding: .5rem .7rem; white-space: pre-wrap }
dl { display: grid; grid-template-columns: 7.5rem 1fr; gap: .2rem 1rem; align-items: baseline }
dt { color: var(--faint) } dd { margin: 0; min-width: 0 }

/* A verdict shows in its word, its sign and its border, as well as in colour. */
.badge { border: 1px solid; border-radius: 4px; padding: 0 .4em; font-size: .85em; font-weight: 600;
  display: inline-block; overflow-wrap: normal }
.proved { color: var(--paper); background: var(--good); border-color: var(--good) }
.proved::before { content: "✓\a0" }
.held { color: var(--link) } .held::before { content: "○\a0" }
.refuted { color: var(--bad); border-width: 2px } .refuted::before { content: "✕\a0" }
.undecided { color: var(--doubt); border-style: dashed } .undecided::before { content: "?\a0" }
.measured { color: var(--faint); border-style: dotted }

table { border-collapse: collapse; width: 100%; font-size: .93em }
th, td { text-align: left; vertical-align: top; padding: .35rem .6rem; border-bottom: 1px solid var(--rule) }
thead th { color: var(--faint); white-space: nowrap } .group th { background: var(--tint) }
.scroll { overflow-x: auto }
.figures { min-width: 46rem; font-variant-numeric: tabular-nums; overflow-wrap: break-word }
.figures td:nth-child(n+3):nth-child(-n+5) { white-space: nowrap }
.statements td:first-child { width: 46% } .statements td:nth-child(2) { white-space: nowrap }
.brackets { font-variant-numeric: tabular-nums } .brackets td { padding-block: .15rem }
.brackets td:nth-child(n+3) { white-space: nowrap } .brackets a { white-space: nowrap }

summary { cursor: pointer; padding: .35rem 0 }
.card { border: 1px solid var(--rule); border-radius: 6px; margin: .4rem 0; padding: 0 .7rem }
.card[open] { padding-bottom: .6rem } .case { border-top: 1px solid var(--rule); margin-top: .4rem }
.case dl { grid-template-columns: 4rem 1fr }
.case > summary { font-weight: 600 } .claim { scroll-margin-top: 5rem }
.kernel > summary > b { display: inline-block; width: 28%; vertical-align: top }
.lines { display: inline-grid; width: 68%; gap: .15rem }
.columns { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(24rem, 100%), 1fr)); gap: 0 1.5rem }
figure { margin: .6rem 0; max-width: 30rem } .plot { display: block; width: 100%; height: auto }
figcaption { font-size: .78rem; text-align: right; word-spacing: .4em }

@media screen and (max-width: 44rem) {
  .prose thead { display: none }
  .prose, .prose tbody, .prose tr, .prose td { display: block; width: auto !important }
  .prose tr { border-bottom: 1px solid var(--rule); padding: .4rem 0 }
  .prose td { border: 0; padding: .15rem 0; white-space: normal !important }
  .brackets tr { display: grid; grid-template-columns: repeat(4, 1fr); border-bottom: 1px solid var(--rule) }
  .brackets :is(th, td) { border: 0; padding: .1rem 0 } .brackets :is(th, td):nth-child(-n+2) { grid-column: span 2 }
  .kernel > summary > b { width: auto } .lines { display: grid; width: auto }
  .case dl { display: block } body { padding-inline: .6rem } .card figure { margin-inline: -.6rem }
}
@page { margin: 15mm }
@media print {
  body { font-size: 9.5pt; max-width: none; padding: 0 }
  nav, figcaption { display: none } a { color: inherit; text-decoration: none }
  .card::details-content { content-visibility: visible }
  .proved { color: var(--ink); background: none; border: 3px double }
  .figures { min-width: 0 } .scroll { overflow: visible } .card { border-width: 1px 0 0; padding: 0 }
  .columns { grid-template-columns: 1fr 1fr } figure { max-width: 9cm }
  figure, tr, pre { break-inside: avoid } h2, h3, h4, summary { break-after: avoid }
}
)css";

constexpr const char* dark_colours = R"css(
:root { color-scheme: dark; --paper: #14171c; --ink: #e3e7ec; --faint: #a7b1bd; --rule: #39404a;
  --tint: #1e232a; --link: #6cb6ff; --good: #56d3a5; --bad: #ff8d85; --doubt: #e3c65b }
)css";

} // namespace

std::string page_style() {
  return layout + plot_style(Theme::light) + "@media screen and (prefers-color-scheme: dark) {" +
         dark_colours + plot_style(Theme::dark) + "}";
}

} // namespace ulpgauge::report
