import type { Report } from '../../../scoring/report.js';
import type { Style } from '../context.js';
import { categoriesSection } from './report-sections/categories.js';
import { cardSection, provenanceSection } from './report-sections/comparisons.js';
import { declaredSection } from './report-sections/declared.js';
import { dimensionsSection } from './report-sections/dimensions.js';
import { driftSection } from './report-sections/drift.js';
import { findingsSection, fixesSection } from './report-sections/findings.js';
import { listingSection, remotesSection } from './report-sections/listing.js';
import { packagesSection } from './report-sections/packages.js';
import { summarySection, titleSection } from './report-sections/summary.js';
import { toolsSection } from './report-sections/tools.js';
import type { View } from './report-sections/view.js';

const SECTIONS: readonly ((report: Report, view: View) => string)[] = [
  titleSection,
  summarySection,
  packagesSection,
  findingsSection,
  fixesSection,
  toolsSection,
  declaredSection,
  cardSection,
  provenanceSection,
  driftSection,
  remotesSection,
  listingSection,
  categoriesSection,
  dimensionsSection,
];

/** Long lines are hard to read, however wide the terminal. */
const MAX_WIDTH = 120;

export interface ReportOptions {
  /** Shortens no list, and adds the evidence for every label and dimension. */
  readonly verbose?: boolean | undefined;
}

/** A report as text: the summary first, then the evidence. */
export function renderReport(report: Report, style: Style, { verbose = false }: ReportOptions = {}): string {
  const view = { ...style, width: Math.min(style.width, MAX_WIDTH), verbose };
  return SECTIONS.map((render) => render(report, view))
    .filter((text) => text !== '')
    .join('\n\n');
}
