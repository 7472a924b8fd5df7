#pragma once

#include <string_view>

namespace clustcmp::page {

inline constexpr std::string_view style = R"css(
* { box-sizing: border-box; print-color-adjust: exact }
body { margin: 0 auto; padding: 28px 24px 48px; max-width: 1080px; background: #fff; color: #1c2430;
  font: 15px/1.5 system-ui, sans-serif }
h1 { margin: 0 0 10px; font-size: 26px }
h2 { margin: 0 0 4px; font-size: 19px }
p { margin: 8px 0 12px; color: #47515f }
small, footer { color: #66707e; font-size: 12.5px }
code { font: 13px ui-monospace, monospace }
section, footer { margin-top: 26px; padding-top: 18px; border-top: 1px solid #dde2e8 }
figure { display: flex; flex-wrap: wrap; gap: 16px 24px; align-items: flex-end; margin: 0 }

table { width: 100%; border-collapse: collapse }
th { color: #66707e; font-size: 12.5px; font-weight: 600; text-align: left; white-space: nowrap }
th, td { padding: 5px 18px 5px 0; vertical-align: top }
tr + tr td { border-top: 1px solid #eef1f4 }
bdi { overflow-wrap: anywhere }
.n { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.wide { overflow-x: auto }
.sources, .sizes { width: auto }
.sources td, .sources tr + tr td { padding-block: 1px; border: 0 }
.sizes { align-self: center }
.reference { color: #0b7f6e; stroke: #0b7f6e }
.candidate { color: #8a4bc4; stroke: #8a4bc4 }

.verdict { margin: 0 0 16px; color: inherit; font-size: 17px }
.cards { display: flex; flex-wrap: wrap; gap: 8px }
.card { display: flex; flex: 1 1 124px; flex-direction: column; max-width: 260px; padding: 10px;
  border-radius: 8px; background: #f3f6f9; font-size: 12.5px; line-height: 1.35 }
.card code { color: #47515f; font: 600 12.5px system-ui, sans-serif }
.card b { margin: 2px 0 4px; font-size: 19px; white-space: nowrap }
.card small { margin-top: auto; padding-top: 6px; font-size: 11.5px }

svg { max-width: 100%; height: auto; font-size: 11px; fill: #47515f }
svg .title { font-size: 13px; font-weight: 600; fill: #1c2430 }
.grid, .curve { fill: none }
.grid { stroke: #e6eaee }
.curve { stroke-width: 2.5; stroke-linejoin: round; opacity: .85 }
.curve.candidate { stroke-width: 1.8 }
.tip:hover { stroke: #1c2430 }

.clusters { margin-bottom: 18px; font-size: 14px }
.clusters td:first-child, .parts bdi { font-weight: 600 }
.clusters td:first-child { min-width: min(15em, 25vw) }
.clusters .n { width: 1% }
.parts { width: 62%; padding-right: 0; font-size: 12.5px }
.parts span { display: inline-block; margin-right: 12px }
.parts span i { display: inline-block; width: 9px; height: 9px; margin-right: 5px; border-radius: 2px }
.bar { display: flex; height: 10px; margin: 6px 0 2px; border-radius: 3px; overflow: hidden }
.bar i { box-shadow: inset -1px 0 #fff }
.bar, .parts i { background: #dde2e8 }
.parts .paired { background: #2f6fbe }
.parts .part0 { background: #d9690f }
.parts .part1 { background: #f39a48 }
.parts .part2 { background: #f9bf82 }
.parts .part3 { background: #fcdcb6 }
)css";

}  // namespace clustcmp::page
