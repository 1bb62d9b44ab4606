"""Which of a workbook's texts must stay, for every formula to compute as before. The readers of
XLSX and ODS describe their workbooks to it; it knows nothing of their XML."""
