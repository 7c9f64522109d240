FROM python:3.11-slim AS build
RUN python -m venv /opt/groundscore
COPY . /source
RUN /opt/groundscore/bin/pip install --no-cache-dir --constraint /source/constraints.txt /source

FROM python:3.11-slim
RUN useradd --uid 10001 --create-home groundscore \
    && install --directory --owner groundscore --mode 700 /data \
    && install --directory --owner groundscore /cache
COPY --from=build /opt/groundscore /opt/groundscore
ENV PATH=/opt/groundscore/bin:$PATH \
    GROUNDSCORE_DATA_DIR=/data \
    GROUNDSCORE_CACHE_DIR=/cache \
    HF_HOME=/cache/huggingface
USER 10001
VOLUME ["/data", "/cache"]
EXPOSE 8000
HEALTHCHECK --start-period=60s \
    CMD ["python", "-c", "import urllib.request; urllib.request.urlopen('http://127.0.0.1:8000/readyz', timeout=5)"]
ENTRYPOINT ["groundscore"]
CMD ["serve", "--host", "0.0.0.0"]
