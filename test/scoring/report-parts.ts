export const dimensionOf = (report, id) => report.dimensions.find((dimension) => dimension.id === id);

export const messagesOf = (report, code) =>
  report.findings.filter((finding) => finding.code === code).map(({ message }) => message);
